import { Failure } from '../../common/failure.js';
import { type JsonRecord, textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { fold } from '../../common/text.js';
import type { HomeView } from '../../devices/home-view.js';
import { DEVICE_TYPES, type DeviceType } from '../../devices/model/device-types.js';
import type { Device } from '../../devices/model/device.js';
import { inEachLanguage, type Say, wording, type Wording } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import { asTyped, checkName, type Edit, fingerprint, languageFor, LONGEST_NAME } from './edit.js';

const FIELDS = ['name', 'nicknames', 'type', 'inverted', 'ungrouped', 'ignored'] as const;
type Field = (typeof FIELDS)[number];
type Values = Record<Field, string>;

const AUTOMATIC = wording('home.automatic');

const LABELS: Record<Field, Wording> = {
  name: wording('home.name'),
  nicknames: wording('home.nicknames'),
  type: wording('home.type'),
  inverted: wording('home.direction'),
  ungrouped: wording('home.groups'),
  ignored: wording('home.use'),
};

const HINTS: Partial<Record<Field, Wording>> = {
  nicknames: wording('home.nicknamesHint'),
  inverted: wording('home.directionHint'),
  ungrouped: wording('home.groupsHint'),
  ignored: wording('home.ignoredHint'),
};

const choices = (byValue: Record<string, Wording>): Map<string, Wording> => new Map(Object.entries(byValue));

const CHOICES: Partial<Record<Field, Map<string, Wording>>> = {
  type: choices({
    auto: AUTOMATIC,
    ...Object.fromEntries(DEVICE_TYPES.map((type) => [type, wording(`type.${type}`)])),
  }),
  inverted: choices({
    auto: AUTOMATIC,
    false: wording('home.rightAsItIs'),
    true: wording('home.otherWayRound'),
  }),
  ungrouped: choices({
    auto: AUTOMATIC,
    true: wording('home.keepOut'),
    false: wording('home.letIn'),
  }),
  ignored: choices({ false: wording('home.useIt'), true: wording('home.ignoreIt') }),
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
  const refuse: (...words: Parameters<Say>) => Failure = (...words) =>
    new Failure('invalid_argument', say(...words), '');
  if (field === 'name') checkName(value, say);
  if (CHOICES[field]?.has(value) === false) throw refuse('home.noSuchChoice', { field: LABELS[field] });
  if (field !== 'nicknames') return;
  const [names, most] = [linesOf(value), LIMITS.nicknamesPerDevice];
  if (names.length > most) throw refuse('home.tooManyNicknames', { most });
  if (names.some((name) => fold(name) === '')) throw refuse('home.emptyNickname');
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
    summary: changed.map((field) => inEachLanguage((_, language) => line(field, language))),
  };
}

/** Without `autocomplete="off"`, Back would bring old entries into a fresh form. */
function control(field: Field, value: string, say: Say): Html {
  const common = html`id="${field}" name="${field}" autocomplete="off"
  ${HINTS[field] && html`aria-describedby="${field}-hint"`}`;
  if (field === 'name') return html`<input ${common} value="${value}" required maxlength="${LONGEST_NAME}" />`;
  if (field === 'nicknames') return html`<textarea ${common} rows="3">${value}</textarea>`;
  const options = [...CHOICES[field]!].map(([choice, label]) => ({ choice, label: say(label) }));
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
      <label for="${field}">${say(label)}</label>
      ${control(field, field in refused ? sentValue(refused, field) : stored[field], say)}
      ${hint && html`<small class="muted" id="${field}-hint">${say(hint)}</small>`}
      <input type="hidden" name="shown-${field}" value="${shown}" />
    </div>`;
  });
  return html`${fields}<button class="primary">${say('common.save')}</button>`;
}
