import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { Request, Response } from 'express';
import { Refusal } from '../auth/refusal.js';
import { Failure, type FailureCode } from '../common/failure.js';
import { isRecord, textOf } from '../common/json.js';
import { sayFor } from '../i18n/request-language.js';
import { wordingIfAny } from '../i18n/wording.js';
import { Log } from '../iobroker/log.js';
import { html } from '../pages/html.js';
import { notice } from '../pages/kit/parts.js';
import { Pages } from '../pages/pages.js';

const STATUSES: Partial<Record<FailureCode, number>> = {
  forbidden: 403,
  protected: 403,
  not_found: 404,
  already_exists: 409,
  timeout: 503,
  unavailable: 503,
  outcome_unknown: 503,
};

function answerTo(error: unknown): [status: number, body: unknown] | undefined {
  if (error instanceof HttpException) return [error.getStatus(), error.getResponse()];
  if (error instanceof Failure)
    return [STATUSES[error.code] ?? 400, { error: error.code, error_description: `${error.message} ${error.hint}` }];
  // Express's body parsers mark what is the client's fault.
  const { expose, status, message } = error as { expose?: boolean; status: number; message: string };
  return expose ? [status, { error: 'invalid_request', error_description: message }] : undefined;
}

@Catch()
export class ErrorFilter implements ExceptionFilter {
  constructor(
    private readonly log: Log,
    private readonly pages: Pages,
  ) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const request = host.switchToHttp().getRequest<Request>();
    const response = host.switchToHttp().getResponse<Response>();
    const answer = answerTo(error);
    if (!answer) this.log.fault(`${request.method} ${request.path} failed`, error);
    const [status, body] = answer ?? [500, { error: 'internal', error_description: "ioBroker's log has the details." }];
    if (response.headersSent) return void response.destroy();
    response.status(status).set(error instanceof Refusal ? error.headers : {});
    if (!request.header('accept')?.includes('text/html')) return void response.json(body);
    const say = sayFor(request);
    const reason = isRecord(body) ? textOf(body.error_description ?? body.message) : '';
    // Only a refusal is worded for people.
    const text = error instanceof Refusal ? reason : say(wordingIfAny(`error.status.${status}`) ?? 'error.status.500');
    const from = URL.parse(request.header('referer') ?? '');
    const back = from?.host === request.host && from.pathname + from.search;
    this.pages.send(request, response, {
      status,
      title: say('error.didNotWork'),
      body: html`${notice(text, 'bad')}${text !== reason && html`<p class="muted" lang="en">${reason}</p>`}
      ${
        (error instanceof Refusal && error.wayOut) ||
        html`<p class="actions">
          ${back && !back.startsWith('//') && html`<a class="button" href="${back}">${say('common.back')}</a>`}
          <a class="button" href="${this.pages.path('/console')}">${say('error.toConsole')}</a>
        </p>`
      }`,
    });
  }
}
