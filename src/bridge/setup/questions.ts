import { type Html, html } from '../../pages/html.js';
import { askFirst, confirmation } from '../../pages/kit/parts.js';
import { type Controller, present } from '../config/controller.js';
import { fingerprintOf, form, frame, type Visit } from './frame.js';

export const LOSSES = ['deleteToken', 'unpin', 'remove'] as const;
type Loss = (typeof LOSSES)[number];

function canLose({ token, fingerprint }: Controller, loss: Loss): boolean {
  return { deleteToken: token !== '', unpin: fingerprint !== undefined, remove: true }[loss];
}

export function buttonsThatAsk({ say, home }: Visit, controller: Controller): Html[] {
  return LOSSES.filter((loss) => canLose(controller, loss)).map((loss) =>
    askFirst(home + loss, say(`bridge.${loss}`), { id: controller.id }),
  );
}

/** Back leads here after the answer too, when there is nothing left to ask. */
export function questionPage(visit: Visit, loss: Loss, controller: Controller | undefined, isSelected: boolean): Html {
  const { say, home } = visit;
  if (!controller || !canLose(controller, loss))
    return frame(
      say,
      say('bridge.alreadyGone'),
      html`<p><a class="button" href="${home}">${say('bridge.backToControllers')}</a></p>`,
    );
  const { name, url } = present(controller);
  const { id, fingerprint = '' } = controller;
  const content = html`<p><code>${url}</code></p>
    ${loss === 'unpin' && html`<p>${say('bridge.pinnedCertificate')}${fingerprintOf(fingerprint)}</p>`}
    ${loss === 'remove' && isSelected && html`<p>${say('bridge.remove.selected')}</p>`}
    ${confirmation(say(`bridge.${loss}.consequence`), say(`bridge.${loss}`), { label: say('common.cancel'), path: home })}`;
  return frame(
    say,
    say(`bridge.${loss}.question`, { name }),
    html`<div class="card">${form(visit, { action: loss, id, fingerprint }, content)}</div>`,
  );
}
