import type { Say } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import { hiddenFields } from '../../pages/kit/parts.js';

export interface Visit {
  say: Say;
  /** The path of the list of controllers, which also takes every form. */
  home: string;
  csrf: string;
}

/** The bridge checks the fields, so that each message comes from the catalogs and stays beside its field. */
export function form({ home, csrf }: Visit, wish: Record<string, string>, content: Html): Html {
  return html`<form method="post" action="${home}" novalidate>${hiddenFields({ csrf, ...wish })}${content}</form>`;
}

export const fingerprintOf = (sha256: string): Html => html`<code class="fingerprint">${sha256}</code>`;

export function frame(say: Say, title: string, content: Html): Html {
  return html`<!doctype html>
    <html lang="${say('format.language')}">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · ${say('bridge.brand')}</title>
        <link rel="icon" href="/assets/icon.svg" />
        <link rel="stylesheet" href="/assets/style.css" />
        <link rel="stylesheet" href="/assets/bridge.css" />
        <script src="/assets/forms.js"></script>
      </head>
      <body>
        <main class="narrow">
          <p class="brand"><img src="/assets/icon.svg" alt="" width="32" height="32" />${say('bridge.brand')}</p>
          <h1>${title}</h1>
          ${content}
        </main>
      </body>
    </html>`;
}
