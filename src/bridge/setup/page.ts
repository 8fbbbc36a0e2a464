import type { Say } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import { type Controller, originOf, present } from '../config/controller.js';

export interface Notice {
  tone: 'good' | 'bad';
  text: string;
  /** The controller that it is about. */
  id?: string;
  /** Of a certificate that the person may accept. */
  fingerprint?: string;
}

interface View {
  say: Say;
  csrf: string;
  file: string;
  controllers: Controller[];
  selectedId?: string;
  notice?: Notice;
  /** What was typed into a form that was refused. */
  typed?: { id: string; name: string; url: string };
}

function form({ csrf }: View, id: string, content: Html): Html {
  return html`<form method="post" action="./" autocomplete="off">
    <input type="hidden" name="csrf" value="${csrf}" /><input type="hidden" name="id" value="${id}" />${content}
  </form>`;
}

function button(action: string, label: string, style: string = ''): Html {
  return html`<button name="action" value="${action}" class="${style}">${label}</button>`;
}

function banner({ tone, text }: Notice): Html {
  return html`<p class="notice ${tone}" role="${tone === 'bad' ? 'alert' : 'status'}">${text}</p>`;
}

function fields({ say, typed }: View, controller?: Controller): Html {
  const shown = typed?.id === (controller?.id ?? '') ? typed : controller && present(controller);
  const keep = controller?.token ? say('bridge.leaveEmptyKeep') : '';
  return html`<label>Name<input name="name" required value="${shown?.name}" /></label>
    <label
      >${say('common.address')}<input name="url" required placeholder="https://home.example" value="${shown?.url}"
    /></label>
    <label>Token<input name="token" type="password" autocomplete="new-password" placeholder="${keep}" /></label>
    ${keep && html`<label class="choice"><input type="checkbox" name="anonymous" />${say('bridge.deleteStoredToken')}</label>`}`;
}

function certificateQuestion(view: View, { id, url }: Controller, fingerprint: string): Html {
  const { say } = view;
  const advice = say('bridge.compareFingerprint');
  return form(
    view,
    id,
    html`<p>${advice}<code class="fingerprint">${fingerprint}</code></p>
      <input type="hidden" name="origin" value="${originOf(url)}" />
      <input type="hidden" name="fingerprint" value="${fingerprint}" />
      <p>${button('pin', say('bridge.trustThisCertificate'), 'primary')}</p>`,
  );
}

function card(view: View, controller: Controller): Html {
  const { say, typed } = view;
  const { id, fingerprint } = controller;
  const { name, url } = present(controller);
  const notice = view.notice?.id === id ? view.notice : undefined;
  const isSelected = id === view.selectedId;
  const actions = html`<p class="actions">
    ${button('test', say('bridge.test'))} ${!isSelected && button('select', say('bridge.select'))}
  </p>`;
  const editing = html`${fields(view, controller)}
    <div class="actions">
      ${button('edit', say('common.save'), 'primary')} ${button('remove', say('bridge.remove'))}
      ${fingerprint && button('unpin', say('bridge.forgetTheCertificate'))}
    </div>`;
  return html`<section class="card" aria-label="${name}">
    <h2>${name} ${isSelected && html`<span class="muted">· ${say('bridge.selected')}</span>`}</h2>
    <p><code>${url}</code></p>
    ${fingerprint && html`<p class="muted">${say('bridge.pinnedCertificate')}<code class="fingerprint">${fingerprint}</code></p>`}
    ${notice && banner(notice)} ${notice?.fingerprint && certificateQuestion(view, controller, notice.fingerprint)}
    ${form(view, id, actions)}
    <details ${typed?.id === id && 'open'}>
      <summary>${say('bridge.edit')}</summary>
      ${form(view, id, editing)}
    </details>
  </section>`;
}

export function setupPage(view: View): Html {
  const { say, controllers, notice } = view;
  const title = say('bridge.yourControllers');
  return html`<!doctype html>
    <html lang="${say('format.language')}">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · ioBroker MCP</title>
        <link rel="icon" href="assets/icon.svg" />
        <link rel="stylesheet" href="assets/style.css" />
        <link rel="stylesheet" href="assets/bridge.css" />
      </head>
      <body>
        <main class="narrow">
          <p class="brand"><img src="assets/icon.svg" alt="" width="32" height="32" />ioBroker MCP Bridge</p>
          <h1>${title}</h1>
          ${notice && !controllers.some(({ id }) => id === notice.id) && banner(notice)}
          ${controllers.map((controller) => card(view, controller))}
          <section class="card" id="new">
            <h2>${say('bridge.addAController')}</h2>
            ${form(view, '', html`${fields(view)}${button('add', say('bridge.addAndTest'), 'primary')}`)}
          </section>
          <p class="muted">${say('bridge.storedIn')} <code>${view.file}</code></p>
        </main>
      </body>
    </html>`;
}
