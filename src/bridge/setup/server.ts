import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { fileURLToPath } from 'node:url';
import express, { type NextFunction, type Request, type Response } from 'express';
import { Failure } from '../../common/failure.js';
import { isRecord, textOf } from '../../common/json.js';
import { sayFor } from '../../i18n/request-language.js';
import type { Html } from '../../pages/html.js';
import { Submissions } from '../../pages/kit/submissions.js';
import { Problem } from '../problem.js';
import type { Switchboard } from '../switchboard.js';
import { Actions, placeOf } from './actions.js';
import type { Visit } from './frame.js';
import { MemoryShelf } from './memory-shelf.js';
import { lapsedLinkPage, setupPage, unusableFilePage } from './page.js';
import { LOSSES, questionPage } from './questions.js';

const FIRST_PORT = 18_900;
const LAST_PORT = 18_999;
const ASSETS = fileURLToPath(new URL('../../../assets', import.meta.url));
const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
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
  response.status(403).send(lapsedLinkPage(sayFor(request)).text);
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
  const home = `/${key}/`;
  const shelf = new MemoryShelf();
  const submissions = new Submissions(shelf, key);

  function show(request: Request, response: Response, page: (visit: Visit) => Html): void {
    const visit = { say: sayFor(request), home, csrf };
    try {
      response.send(page(visit).text);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      response.send(unusableFilePage(visit, error, request.originalUrl).text);
    }
  }

  app.use((request, response, next) => {
    response.set(HEADERS);
    const { origin = request.method === 'POST' ? '' : `http://${host}` } = request.headers;
    if (request.headers.host === host && origin === `http://${host}`) next();
    else refuse(request, response);
  });
  app.use('/assets', express.static(ASSETS));
  app.use((request, response, next) =>
    isSecret(request.path.split('/')[1] ?? '', key) ? next() : refuse(request, response),
  );
  app.get(home, async (request, response) => {
    const result = await submissions.resultFor(request);
    show(request, response, (visit) => setupPage(visit, controllers, result));
  });
  for (const loss of LOSSES)
    app.get(home + loss, (request, response) =>
      show(request, response, (visit) => {
        const controller = controllers.all().find(({ id }) => id === request.query.id);
        return questionPage(visit, loss, controller, controller?.id === controllers.selected()?.id);
      }),
    );
  app.post(home, express.urlencoded(), async (request, response) => {
    const form = isRecord(request.body) ? request.body : {};
    if (!isSecret(textOf(form.csrf), csrf)) return refuse(request, response);
    const at = placeOf(form);
    await submissions.answer(response, { back: home, at }, async () => {
      const outcome = await new Actions(board, form, sayFor(request)).run();
      if (!outcome.typed && 'token' in form) shelf.dropRefusals(at);
      return outcome;
    });
  });
  app.use((_request, response) => response.redirect(303, home));
  // Express would print the error, and with it perhaps a form's content.
  app.use(async (_error: unknown, request: Request, response: Response, _next: NextFunction) => {
    // An error on the way to an asset has not shown the key, and must not be told it.
    if (request.method !== 'POST' || !request.path.startsWith(home)) return void response.sendStatus(400);
    const text = sayFor(request)('bridge.formFailed');
    await submissions.answer(response, { back: home }, async () => ({ tone: 'bad', text }));
  });
  return `http://${host}${home}`;
}
