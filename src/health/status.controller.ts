import { Controller, Get } from '@nestjs/common';
import { ApiOkResponse, ApiTags } from '@nestjs/swagger';
import { Authentication } from '../auth/authentication.js';
import { PACKAGE } from '../common/package-info.js';
import { Sessions } from '../mcp/transport/sessions.js';
import { Settings } from '../settings/settings.js';
import { AdapterInfo, ServerCard, ServerStatus } from './status.dto.js';

@ApiTags('status')
@Authentication('none')
@Controller()
export class StatusController {
  private readonly startedAt = Date.now();

  constructor(
    private readonly settings: Settings,
    private readonly sessions: Sessions,
  ) {}

  @Get()
  @ApiOkResponse({ type: ServerCard, description: 'What this server is and where its MCP endpoint is' })
  card(): ServerCard {
    return { name: 'ioBroker MCP Server', version: PACKAGE.version, status: 'running', mcpEndpoint: '/mcp' };
  }

  @Get('status')
  @ApiOkResponse({ type: ServerStatus, description: 'Uptime and sessions' })
  status(): ServerStatus {
    const timestamp = Date.now();
    return { status: 'ok', uptime: (timestamp - this.startedAt) / 1000, timestamp, sessions: this.sessions.count };
  }

  @Get('api/info')
  @ApiOkResponse({ type: AdapterInfo, description: 'The adapter and how it is secured' })
  info(): AdapterInfo {
    return { adapter: 'mcp', version: PACKAGE.version, secure: this.settings.secure, auth: this.settings.auth };
  }
}
