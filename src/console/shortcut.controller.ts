import { Controller, Get, Redirect } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { Authentication } from '../auth/authentication.js';
import { Pages } from '../pages/pages.js';

/** ioBroker admin has one link for an instance, and inside web the console is at `/mcp/console`. */
@ApiExcludeController()
@Authentication('none')
@Controller('mcp/console')
export class ShortcutController {
  constructor(private readonly pages: Pages) {}

  @Get()
  @Redirect()
  toConsole(): { url: string } {
    return { url: this.pages.path('/console') };
  }
}
