import { textOf } from '../../common/json.js';
import type { Say } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import type { Fields } from '../../pages/kit/fields.js';
import { badge, notice } from '../../pages/kit/parts.js';
import type { Result } from '../../pages/kit/result.js';
import { onlyOnce } from '../../pages/kit/submissions.js';
import { type Controller, originOf, present } from '../config/controller.js';
import type { Controllers } from '../config/controllers.js';
import type { Problem } from '../problem.js';
import { fingerprintOf, form, frame, type Visit } from './frame.js';
import { buttonsThatAsk } from './questions.js';

export const ADD_FORM = 'add';
export const cardOf = (id: string): string => `card ${id}`;
export const editFormOf = (id: string): string => `edit ${id}`;

function inputs(say: Say, fields: Fields, controller?: Controller): Html {
  const shown = controller && present(controller);
  return html`${[
    fields.input({ name: 'name', label: say('common.name'), value: shown?.name, attributes: html`required` }),
    fields.input({
      name: 'url',
      label: say('common.address'),
      value: shown?.url,
      hint: say(shown?.pinned ? 'bridge.hint.pinnedAddress' : 'bridge.hint.address'),
      attributes: html`required inputmode="url" spellcheck="false"`,
    }),
    fields.input({
      name: 'token',
      label: say('common.token'),
      hint: say(controller?.token ? 'bridge.hint.storedToken' : 'bridge.hint.token'),
      attributes: html`type="password" autocomplete="new-password"`,
    }),
  ]}`;
}

/** What the form was first shown with, so that saving takes back nothing that was changed elsewhere since. */
function shownIn({ typed }: Fields, controller: Controller): Record<string, string> {
  const { name, url } = present(controller);
  return { shownName: textOf(typed?.shownName) || name, shownUrl: textOf(typed?.shownUrl) || url };
}

function cardNotice(visit: Visit, result: Result, controller: Controller): Html | false {
  const { say } = visit;
  const at = cardOf(controller.id);
  const details = result.of(at)?.details;
  if (!details) return result.noticeAt(at);
  const [origin, fingerprint] = [textOf(details.origin), textOf(details.fingerprint)];
  const question = html`<p>${say('bridge.compareFingerprint')}${fingerprintOf(fingerprint)}</p>
    <button class="primary">${say('bridge.trustThisCertificate')}</button>`;
  const shown = result.noticeAt(at, form(visit, { action: 'pin', id: controller.id, origin, fingerprint }, question));
  // Back leads to the question after it was answered, or the address changed.
  return origin === originOf(controller.url) && fingerprint !== controller.fingerprint && shown;
}

function card(visit: Visit, result: Result, controller: Controller, isSelected: boolean): Html {
  const { say } = visit;
  const { id, fingerprint } = controller;
  const { name, url } = present(controller);
  const fields = result.fieldsAt(editFormOf(id));
  const editing = html`${inputs(say, fields, controller)}<button class="primary">${say('common.save')}</button>`;
  return html`<section class="card" aria-label="${name}">
    <h2>${name} ${isSelected && badge(say('bridge.selected'), 'good')}</h2>
    <p><code>${url}</code></p>
    ${fingerprint && html`<p class="muted">${say('bridge.pinnedCertificate')}${fingerprintOf(fingerprint)}</p>`}
    ${cardNotice(visit, result, controller)}
    <div class="actions">
      ${form(visit, { action: 'test', id }, html`<button>${say('bridge.test')}</button>`)}
      ${!isSelected && form(visit, { action: 'select', id }, html`<button>${say('bridge.select')}</button>`)}
    </div>
    <details ${fields.typed && 'open'}>
      <summary>${say('bridge.edit')}</summary>
      ${result.noticeAt(editFormOf(id))} ${form(visit, { action: 'edit', id, ...shownIn(fields, controller) }, editing)}
      <div class="actions losses">${buttonsThatAsk(visit, controller)}</div>
    </details>
  </section>`;
}

export function setupPage(visit: Visit, controllers: Controllers, result: Result): Html {
  const { say } = visit;
  const [all, selectedId] = [controllers.all(), controllers.selected()?.id];
  const cards = all.map((controller) => card(visit, result, controller, controller.id === selectedId));
  const adding = html`${onlyOnce()}${inputs(say, result.fieldsAt(ADD_FORM))}
    <button class="primary">${say('bridge.addAndTest')}</button>`;
  const addingNotice = result.noticeAt(ADD_FORM);
  return frame(
    say,
    say('bridge.yourControllers'),
    html`${result.notice()} ${all.length > 0 && !selectedId && notice(say('bridge.noneSelected'), 'warn')} ${cards}
      <section class="card" id="new">
        <h2>${say('bridge.addAController')}</h2>
        ${addingNotice} ${form(visit, { action: 'add' }, adding)}
      </section>
      <p class="muted">${say('bridge.storedIn')} <code>${controllers.file.path}</code></p>
      <p class="muted">${say('bridge.lifetime')}</p>`,
  );
}

/** No form could work. `again` is the page that was asked for, which may still hold a refused form's input. */
export function unusableFilePage({ say }: Visit, problem: Problem, again: string): Html {
  return frame(
    say,
    say('bridge.yourControllers'),
    html`${notice(problem.worded(say), 'bad')}
      <p><a class="button" href="${again}">${say('bridge.checkAgain')}</a></p>`,
  );
}

export function lapsedLinkPage(say: Say): Html {
  return frame(say, say('bridge.linkLapsed'), html`<p>${say('bridge.askAssistantNewLink')}</p>`);
}
