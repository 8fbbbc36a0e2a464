import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { fileURLToPath } from 'node:url';
import express, { type NextFunction, type Request, type Response } from 'express';
import { asFailure, attempt, Failure } from '../../common/failure.js';
import { isRecord, textOf } from '../../common/json.js';
import { sayFor } from '../../i18n/request-language.js';
import type { Switchboard } from '../switchboard.js';
import { act, noticeOf } from './actions.js';
import { type Notice, setupPage } from './page.js';

const FIRST_PORT = 18_900;
const LAST_PORT = 18_999;
const ASSETS = fileURLToPath(new URL('../../../assets', import.meta.url));
const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  'Cache-Control': 'no-store',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

function isSecret(given: string, secret: string): boolean {
  const bytes = Buffer.from(given);
  return bytes.length === secret.length && timingSafeEqual(bytes, Buffer.from(secret));
}

function refuse(request: Request, response: Response): void {
  const text = sayFor(request)('bridge.askAssistantNewLink');
  response.status(403).type('text').send(text);
}

async function listen(server: Server): Promise<number> {
  for (let port = FIRST_PORT; port <= LAST_PORT; port++)
    if (await once(server.listen(port, '127.0.0.1'), 'listening').catch(() => false)) return port;
  throw new Failure('unavailable', `No port from ${FIRST_PORT} to ${LAST_PORT} is free.`, 'Close other bridges.');
}

/** Resolves to the page's link. Its random path keeps out the machine's other users, whom loopback does not. */
export async function startSetup(board: Switchboard): Promise<string> {
  const { controllers } = board;
  const [key, csrf] = [randomBytes(16).toString('hex'), randomBytes(16).toString('hex')];
  const app = express().disable('x-powered-by');
  const host = `127.0.0.1:${await listen(createServer(app))}`;

  function show(
    request: Request,
    response: Response,
    outcome: Pick<Parameters<typeof setupPage>[0], 'notice' | 'typed'>,
  ): void {
    const say = sayFor(request);
    const stored = attempt(() => ({ controllers: controllers.all(), selectedId: controllers.selected()?.id }));
    const content = stored instanceof Failure ? { controllers: [], notice: noticeOf(stored, say) } : stored;
    response.send(setupPage({ say, csrf, file: controllers.file.path, ...outcome, ...content }).text);
  }

  app.use((request, response, next) => {
    response.set(HEADERS);
    const { origin = request.method === 'POST' ? '' : `http://${host}` } = request.headers;
    const isOurs = request.headers.host === host && origin === `http://${host}`;
    if (!isOurs || !isSecret(request.path.split('/')[1] ?? '', key)) refuse(request, response);
    else if (request.path === `/${key}`) response.redirect(`/${key}/`);
    else next();
  });
  app.use(`/${key}/assets`, express.static(ASSETS));
  app.get(`/${key}/`, (request, response) => show(request, response, {}));
  app.post(`/${key}/`, express.urlencoded(), async (request, response) => {
    const body: unknown = request.body;
    const field = (name: string): string => (isRecord(body) ? textOf(body[name]) : '');
    if (!isSecret(field('csrf'), csrf)) return refuse(request, response);
    try {
      show(request, response, { notice: await act(board, field, sayFor(request)) });
    } catch (error) {
      const notice: Notice = noticeOf(asFailure(error), sayFor(request), field('id'));
      const typed = field('url') ? { id: field('id'), name: field('name'), url: field('url') } : undefined;
      show(request, response.status(400), { notice, typed });
    }
  });
  // Express would print the error, and with it perhaps a form's content.
  app.use((_error: unknown, _request: Request, response: Response, _next: NextFunction) => response.sendStatus(400));
  return `http://${host}/${key}/`;
}
