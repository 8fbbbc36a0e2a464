import { Failure } from '../../common/failure.js';
import { type JsonRecord, textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { fold } from '../../common/text.js';
import { say as wording } from '../../devices/capabilities/capability.js';
import type { HomeView } from '../../devices/home-view.js';
import { DEVICE_TYPES, type DeviceType } from '../../devices/model/device-types.js';
import type { Device } from '../../devices/model/device.js';
import type { Wording } from '../../journal/approvals.js';
import { type Html, html } from '../../pages/html.js';
import type { Say } from '../../pages/page-context.js';
import { typeWording } from './device-words.js';
import { asTyped, checkName, type Edit, fingerprint, inBoth, languageFor, LONGEST_NAME } from './edit.js';

const FIELDS = ['name', 'nicknames', 'type', 'inverted', 'ungrouped', 'ignored'] as const;
type Field = (typeof FIELDS)[number];
type Values = Record<Field, string>;

const AUTOMATIC = wording('automatic', 'automatisch');

const LABELS: Record<Field, Wording> = {
  name: wording('Name', 'Name'),
  nicknames: wording('Nicknames', 'Spitznamen'),
  type: wording('Type', 'Typ'),
  inverted: wording('Direction', 'Richtung'),
  ungrouped: wording('Groups', 'Gruppen'),
  ignored: wording('Use', 'Verwendung'),
};

const HINTS: Partial<Record<Field, Wording>> = {
  nicknames: wording(
    'Further names that it answers to, one a line.',
    'Weitere Namen, auf die es hört, einer je Zeile.',
  ),
  inverted: wording(
    'Of open and closed, locked and unlocked, or on and off, compared with what was recognised.',
    'Von offen und zu, verriegelt und entriegelt oder an und aus, verglichen mit dem, was erkannt wurde.',
  ),
  ungrouped: wording('For commands such as “all sockets off”.', 'Für Befehle wie „alle Steckdosen aus“.'),
  ignored: wording(
    'An ignored device is in no list of devices and takes no device commands.',
    'Ein ignoriertes Gerät steht in keiner Geräteliste und nimmt keine Gerätebefehle an.',
  ),
};

const choices = (byValue: Record<string, Wording>): Map<string, Wording> => new Map(Object.entries(byValue));

const CHOICES: Partial<Record<Field, Map<string, Wording>>> = {
  type: choices({ auto: AUTOMATIC, ...Object.fromEntries(DEVICE_TYPES.map((type) => [type, typeWording(type)])) }),
  inverted: choices({
    auto: AUTOMATIC,
    false: wording('right as it is', 'stimmt so'),
    true: wording('the other way round', 'andersherum'),
  }),
  ungrouped: choices({
    auto: AUTOMATIC,
    true: wording('keep out', 'heraushalten'),
    false: wording('let in', 'aufnehmen'),
  }),
  ignored: choices({ false: wording('use it', 'verwenden'), true: wording('ignore it', 'ignorieren') }),
};

const linesOf = (text: string): string[] => [...new Set(text.split('\n').map(asTyped).filter(Boolean))];
const flagOf = (choice: string): boolean | null => (choice === 'auto' ? null : choice === 'true');

function storedValues(home: HomeView, device: Device): Values {
  const { type = 'auto', inverted = 'auto', ungrouped = 'auto', ignored = false, nicknames = [] } = device.corrections;
  return {
    name: asTyped(home.nameOf(device)),
    nicknames: linesOf(nicknames.join('\n')).join('\n'),
    type,
    inverted: String(inverted),
    ungrouped: String(ungrouped),
    ignored: String(ignored),
  };
}

function sentValue(form: JsonRecord, field: Field): string {
  return field === 'nicknames' ? linesOf(textOf(form[field])).join('\n') : asTyped(textOf(form[field]));
}

function check(field: Field, value: string, say: Say): void {
  const refuse = (en: string, de: string): Failure => new Failure('invalid_argument', say(en, de), '');
  if (field === 'name') checkName(value, say);
  if (CHOICES[field]?.has(value) === false)
    throw refuse(`${LABELS[field].en}: there is no such choice.`, `${LABELS[field].de}: Diese Auswahl gibt es nicht.`);
  if (field !== 'nicknames') return;
  const [names, most] = [linesOf(value), LIMITS.nicknamesPerDevice];
  if (names.length > most)
    throw refuse(`A device has at most ${most} nicknames.`, `Ein Gerät hat höchstens ${most} Spitznamen.`);
  if (names.some((name) => fold(name) === ''))
    throw refuse('A nickname needs letters or digits.', 'Ein Spitzname braucht Buchstaben oder Ziffern.');
}

/** Only the fields that the owner touched, so that an old form takes back nothing that was changed since. */
export function readCorrections(home: HomeView, device: Device, form: JsonRecord, say: Say): Edit | undefined {
  const touched = FIELDS.filter(
    (field) => field in form && fingerprint(sentValue(form, field)) !== form[`shown-${field}`],
  );
  if (touched.length === 0) return undefined;
  const stored = storedValues(home, device);
  const changed = touched.filter((field) => sentValue(form, field) !== stored[field]);
  for (const field of changed) check(field, sentValue(form, field), say);
  const sent = <T>(field: Field, parse: (value: string) => T): T | undefined =>
    changed.includes(field) ? parse(sentValue(form, field)) : undefined;
  const line = (field: Field, language: keyof Wording): string => {
    const sides = [stored[field], sentValue(form, field)].map(
      (value) => CHOICES[field]?.get(value)?.[language] ?? (value.replaceAll('\n', ', ') || '–'),
    );
    return `${stored.name} · ${LABELS[field][language]}: ${sides.join(' → ')}`;
  };
  return {
    request: {
      targets: [device.id],
      name: sent('name', String),
      language: languageFor([device.namedBy], home.language),
      nicknames: sent('nicknames', linesOf),
      type: sent('type', (type) => type as DeviceType | 'auto'),
      inverted: sent('inverted', flagOf),
      ungrouped: sent('ungrouped', flagOf),
      ignored: sent('ignored', (choice) => choice === 'true'),
    },
    summary: changed.map((field) => inBoth((language) => line(field, language))),
  };
}

/** Without `autocomplete="off"`, Back would bring old entries into a fresh form. */
function control(field: Field, value: string, say: Say): Html {
  const common = html`id="${field}" name="${field}" autocomplete="off"
  ${HINTS[field] && html`aria-describedby="${field}-hint"`}`;
  if (field === 'name') return html`<input ${common} value="${value}" required maxlength="${LONGEST_NAME}" />`;
  if (field === 'nicknames') return html`<textarea ${common} rows="3">${value}</textarea>`;
  const options = [...CHOICES[field]!].map(([choice, { en, de }]) => ({ choice, label: say(en, de) }));
  if (field === 'type') options.push(...options.splice(1).sort((a, b) => a.label.localeCompare(b.label)));
  return html`<select ${common}>
    ${options.map(({ choice, label }) => html`<option value="${choice}" ${choice === value && 'selected'}>${label}</option>`)}
  </select>`;
}

/** `refused` is a form that could not be saved, whose entries are shown again. */
export function correctionFields(home: HomeView, device: Device, say: Say, refused: JsonRecord = {}): Html {
  const stored = storedValues(home, device);
  const fields = FIELDS.map((field) => {
    const [label, hint] = [LABELS[field], HINTS[field]];
    const shown = textOf(refused[`shown-${field}`]) || fingerprint(stored[field]);
    return html`<div class="field">
      <label for="${field}">${say(label.en, label.de)}</label>
      ${control(field, field in refused ? sentValue(refused, field) : stored[field], say)}
      ${hint && html`<small class="muted" id="${field}-hint">${say(hint.en, hint.de)}</small>`}
      <input type="hidden" name="shown-${field}" value="${shown}" />
    </div>`;
  });
  return html`${fields}<button class="primary">${say('Save', 'Speichern')}</button>`;
}
