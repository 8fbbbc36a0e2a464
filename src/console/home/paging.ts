import { textOf } from '../../common/json.js';
import { type Html, html } from '../../pages/html.js';
import type { ConsoleView } from '../console-view.js';
import { withQuery } from './routes.js';

interface Page<T> {
  items: T[];
  /** Empty where everything fits on one page. */
  links: Html | false;
}

/** The part of a list that the request's `page` asks for. `route` holds the search that made the list. */
export function pageOf<T>(view: ConsoleView, route: string, all: readonly T[], size: number): Page<T> {
  const { say } = view;
  const last = Math.max(1, Math.ceil(all.length / size));
  const page = Math.min(last, Math.max(1, Number.parseInt(textOf(view.request.query.page), 10) || 1));
  const start = (page - 1) * size;
  const items = all.slice(start, start + size);
  const link = (to: number, label: string): Html =>
    html`<a class="button small" href="${view.path(withQuery(route, { page: String(to) }))}">${label}</a>`;
  const links = html`<p class="actions paging">
    <span class="muted">${start + 1}–${start + items.length} ${say('home.pageOf')} ${all.length}</span>
    ${page > 1 && link(page - 1, say('home.previous'))} ${page < last && link(page + 1, say('home.next'))}
  </p>`;
  return { items, links: last > 1 && links };
}
