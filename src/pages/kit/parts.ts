import { type Html, html } from '../html.js';

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

export const badge = (text: string, tone: Tone = 'plain'): Html => html`<span class="badge ${tone}">${text}</span>`;

export const notice = (content: Html | string, tone: Tone): Html =>
  html`<p class="notice ${tone}" role="${tone === 'bad' ? 'alert' : 'status'}">${content}</p>`;

export const card = (title: string, content: Html): Html =>
  html`<section class="card">
    <h2>${title}</h2>
    ${content}
  </section>`;

export const hiddenFields = (fields: Record<string, string>): Html =>
  html`${Object.entries(fields).map(([name, value]) => html`<input type="hidden" name="${name}" value="${value}" />`)}`;

/** Those without content are left out. */
export const facts = (pairs: [label: string, content: Html | string | false | undefined][]): Html =>
  html`<dl class="facts">
    ${pairs.map(
      ([label, content]) =>
        content &&
        html`<dt>${label}</dt>
          <dd>${content}</dd>`,
    )}
  </dl>`;

/** On a phone each row becomes a block, and each cell shows its column's name. A column of buttons has none. */
export function table(headings: string[], rows: (Html | string | false)[][], whenEmpty: string): Html {
  if (rows.length === 0) return html`<p class="muted">${whenEmpty}</p>`;
  return html`<table>
    <thead>
      <tr>
        ${headings.map((heading) => (heading ? html`<th scope="col">${heading}</th>` : html`<td></td>`))}
      </tr>
    </thead>
    <tbody>
      ${rows.map(
        (cells) =>
          html`<tr>
            ${cells.map((cell, column) => html`<td data-label="${headings[column]}"><div>${cell}</div></td>`)}
          </tr>`,
      )}
    </tbody>
  </table>`;
}

/** Leads to a page of its own that asks, so that the first click changes nothing. */
export const askFirst = (path: string, label: string, query: Record<string, string> = {}): Html =>
  html`<form method="get" action="${path}" class="inline">
    ${hiddenFields(query)}<button class="small danger">${label}</button>
  </form>`;

/** The content of that page's form. */
export const confirmation = (consequence: string, label: string, cancel: { label: string; path: string }): Html =>
  html`<p>${consequence}</p>
    <p class="actions">
      <a class="button" href="${cancel.path}">${cancel.label}</a><button class="danger">${label}</button>
    </p>`;
