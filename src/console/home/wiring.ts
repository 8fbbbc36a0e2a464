import { ACTIONS, SETTINGS, SLOTS } from '../../devices/capabilities/index.js';
import { BUTTON } from '../../devices/slots/codecs.js';
import { type Link, type Links, linksIn, type Point, pointOf, statesIn } from '../../devices/slots/slot.js';
import { inEachLanguage, type Say, wordingIfAny } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import { table } from '../../pages/kit/parts.js';

const SLOT_ORDER = [...SLOTS.keys()];

/** For a slot that no setting depends on: the one beside which, or in whose place, it is written. */
function leaderOf(name: string, { position, open, close }: Links): string {
  const isEndByName = (name === 'open' || name === 'close') && position?.command?.isUnsure && open && close;
  return isEndByName ? 'position' : ({ saturation: 'hue', white: 'red' }[name] ?? name);
}

/** What is left when every slot that a setting can do without is taken away, the least preferred first. */
function slotsNeeded(slots: Links, isOffered: (slots: Links) => boolean): Links {
  return SLOT_ORDER.reduceRight((needed, name) => {
    const without = { ...needed, [name]: undefined };
    return isOffered(without) ? without : needed;
  }, slots);
}

/** Each capability and action that a device offers, with the slots that carry it out. */
function commandsOf(slots: Links): [command: string, slots: string[]][] {
  const settings = [...SETTINGS]
    .filter(([, setting]) => setting.isOffered(slots))
    .map(([name, setting]): [string, string[]] => [
      name,
      linksIn(slotsNeeded(slots, (fewer) => setting.isOffered(fewer))).map(([slot]) => slot),
    ]);
  const actions = [...ACTIONS].map(([name, { ways }]): [string, string[]] => [
    `action: ${name}`,
    ways.flatMap(([slot]) => (slots[slot]?.command ? [slot] : [])).slice(0, 1),
  ]);
  return [...settings, ...actions];
}

function stateOf({ entry: { id, alias } }: Point, side: 'readId' | 'writeId'): Html {
  return html`<code>${id}</code>${alias && html`<code class="muted">→ ${alias[side]}</code>`}`;
}

function reporters({ slot, command, status, further = [] }: Link, say: Say): Html | string {
  if (status) return html`${[status, ...further].map((point) => stateOf(point, 'readId'))}`;
  if (!command?.entry.readable || slot.codec === BUTTON || slot.isQualifier || slot.setsAll) return '–';
  if (command.echoes) return say('home.onlyAdaptersEcho');
  const { alias } = command.entry;
  return alias && alias.readId !== alias.writeId ? stateOf(command, 'readId') : say('home.theSameState');
}

/** Which state each capability and action writes, and which one reports. */
export function wiringTable(slots: Links, say: Say): Html {
  const commands = commandsOf(slots);
  const understood = statesIn({ ...slots, opaque: undefined });
  const rows = linksIn(slots)
    .filter(([name, link]) => name !== 'opaque' || !understood.includes(pointOf(link).entry))
    .sort(([a], [b]) => SLOT_ORDER.indexOf(a) - SLOT_ORDER.indexOf(b))
    .map(([name, link]) => {
      const users = commands.filter(([, used]) => link.command && used.includes(leaderOf(name, slots)));
      return [
        say(wordingIfAny(`slot.${name}`) ?? inEachLanguage(() => name[0]!.toUpperCase() + name.slice(1))),
        users.map(([command]) => command).join(', ') || '–',
        link.command ? stateOf(link.command, 'writeId') : '–',
        reporters(link, say),
      ];
    });
  return html`<div class="wiring">
    ${table(
      [say('common.what'), say('home.command'), say('home.writes'), say('home.reports')],
      rows,
      say('home.noneItsStatesUnderstood'),
    )}
  </div>`;
}
