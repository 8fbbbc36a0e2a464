import {
  applyDecorators,
  type CanActivate,
  Controller,
  type ExecutionContext,
  Injectable,
  UseGuards,
} from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { Access } from '../access/access.js';
import { Authentication, callers } from '../auth/authentication.js';
import { Logins } from '../auth/login/logins.js';
import { Refusal } from '../auth/refusal.js';
import { sayFor } from '../i18n/request-language.js';
import { html } from '../pages/html.js';
import { hiddenFields } from '../pages/kit/parts.js';
import { Pages } from '../pages/pages.js';

@Injectable()
class AdministratorGuard implements CanActivate {
  constructor(
    private readonly access: Access,
    private readonly logins: Logins,
    private readonly pages: Pages,
  ) {}

  canActivate(context: ExecutionContext): boolean {
    const request = context.switchToHttp().getRequest<Request>();
    if (this.access.isAccountAdministrator(callers.get(request)?.user ?? '')) return true;
    const say = sayFor(request);
    const wayOut = html`<form method="post" action="${this.pages.path('/logout')}" class="actions">
      ${this.logins.csrfField(request, context.switchToHttp().getResponse<Response>())}${request.method === 'GET' && hiddenFields({ next: this.pages.path(request.url) })}<button>
        ${say('console.switchUser')}
      </button>
    </form>`;
    throw new Refusal(403, 'forbidden', say('console.administratorsOnly'), {}, wayOut);
  }
}

/** A controller of the console: for a signed-in administrator, whether or not `auth` is on. */
export function ConsoleSection(path: string): ClassDecorator {
  return applyDecorators(
    Controller(`console${path}`),
    ApiExcludeController(),
    Authentication('login'),
    UseGuards(AdministratorGuard),
  );
}
