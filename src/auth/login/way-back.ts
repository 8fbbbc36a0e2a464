import type { Express, Request } from 'express';
import { textOf } from '../../common/json.js';
import { withoutResult } from '../../pages/kit/submissions.js';

interface Layer {
  route?: { methods: { get?: boolean } };
  matchers: ((path: string) => unknown)[];
}

/** Only a path on this server, or the sign-in would send people on to any site. */
export function localPath(next: unknown, fallback: string): string {
  return /^\/(?![/\\])[!-~]{0,2000}$/.test(textOf(next)) ? textOf(next) : fallback;
}

function answersGet({ app }: Request, route: string): boolean {
  const layers = (app as Express).router.stack as unknown as Layer[];
  try {
    return layers.some((layer) => layer.route?.methods.get && layer.matchers.some((matches) => matches(route)));
  } catch {
    // A broken percent sign.
    return false;
  }
}

/** The page that a form was sent from. Where the browser does not tell, the nearest page above the form's target. */
export function pageOfForm(request: Request, prefix: string): string {
  const { pathname = '', search = '', host } = URL.parse(request.header('referer') ?? '') ?? {};
  const fallback = `${prefix}/console`;
  const isOurs = host === request.host || request.header('sec-fetch-site') === 'same-origin';
  if (isOurs && pathname.startsWith(`${prefix}/`) && answersGet(request, pathname.slice(prefix.length)))
    return localPath(withoutResult(pathname + search), fallback);
  for (const parts = request.path.split('/'); parts.length > 1; parts.pop())
    if (answersGet(request, parts.join('/'))) return localPath(prefix + parts.join('/'), fallback);
  return fallback;
}
