import { Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import { languageOf } from '../i18n/request-language.js';
import { OwnInstance } from '../iobroker/own-instance.js';
import { assetRoute } from './assets.js';
import { type Html, html } from './html.js';

export interface Page {
  title: string;
  body: Html;
  status?: number;
  /** Replaces the narrow card that sign-in pages use with a full-width page under this header. */
  header?: Html;
  /** Files in `assets/`. */
  scripts?: string[];
  /** Its forms end in a redirect to another site, which browsers hold against `form-action`. */
  leavesSite?: boolean;
}

const POLICY =
  "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'";

/** The frame around every page that a person sees. */
@Injectable()
export class Pages {
  /** Inside web, everything of ours lives below `/mcp`. */
  private readonly prefix: string;

  constructor(instance: OwnInstance) {
    this.prefix = instance.hostedBy ? '/mcp' : '';
  }

  /** The path at which a browser finds one of our routes. */
  path(route: string): string {
    return this.prefix + route;
  }

  asset(name: string): string {
    return this.path(assetRoute(name));
  }

  send(request: Request, response: Response, page: Page): void {
    response.status(page.status ?? 200).type('html');
    response.set({
      'Content-Security-Policy': page.leavesSite ? POLICY : `${POLICY}; form-action 'self'`,
      'X-Frame-Options': 'DENY',
      'Cache-Control': 'no-store',
      // Under "no-referrer" a browser posts forms with the origin "null", which the origin check refuses.
      'Referrer-Policy': 'same-origin',
    });
    response.send(this.document(request, page).text);
  }

  document(request: Request, { title, body, header, scripts = [] }: Page): Html {
    const brand = html`<p class="brand">
      <img src="${this.asset('icon.svg')}" alt="" width="32" height="32" />ioBroker MCP
    </p>`;
    return html`<!doctype html>
      <html lang="${languageOf(request)}">
        <head>
          <meta charset="utf-8" />
          <meta name="viewport" content="width=device-width, initial-scale=1" />
          <title>${title} · ioBroker MCP</title>
          <link rel="icon" href="${this.asset('icon.svg')}" />
          <link rel="stylesheet" href="${this.asset('style.css')}" />
          <script src="${this.asset('forms.js')}"></script>
          ${scripts.map((name) => html`<script type="module" src="${this.asset(name)}"></script>`)}
        </head>
        <body>
          ${
            header
              ? html`<header>${brand}${header}</header>
                  <main class="wide">${body}</main>`
              : html`<main class="narrow">
                  ${brand}
                  <div class="card">
                    <h1>${title}</h1>
                    ${body}
                  </div>
                </main>`
          }
        </body>
      </html>`;
  }
}
