import type { Standing } from '../../changes/standings.js';
import type { Entry } from '../../catalog/entry.js';
import type { Device } from '../../devices/model/device.js';
import { linksIn } from '../../devices/slots/slot.js';
import { type Say, wordingIfAny } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import { badge } from '../../pages/kit/parts.js';

/** What holds a device's commands back. Where that is true of only some, the badge names them. */
export function standingBadges({ slots }: Device, standingOf: (state: Entry) => Standing, say: Say): Html {
  const commands = linksIn(slots).flatMap(([name, { command, slot }]) =>
    command && !slot.isQualifier ? [{ name, standing: standingOf(command.entry) }] : [],
  );
  const badgeFor = (standing: Exclude<Standing, 'free'>, tone: 'good' | 'plain'): Html | false => {
    const held = commands.filter((command) => command.standing === standing);
    // What cannot be written at all does not make a guard incomplete.
    const others = commands.filter((command) => ![standing, 'readOnly'].includes(command.standing));
    if (held.length === 0 || others.length === 0) return held.length > 0 && badge(say(`home.${standing}`), tone);
    const names = new Set(held.map(({ name }) => say(wordingIfAny(`slot.${name}`) ?? { en: name })));
    return badge(say(`home.${standing}Only`, { names: [...names].join(', ') }), 'warn');
  };
  return html`${badgeFor('readOnly', 'plain')} ${badgeFor('guarded', 'good')}`;
}
