import { type JsonRecord, textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { fold } from '../../common/text.js';
import type { HomeView } from '../../devices/home-view.js';
import { DEVICE_TYPES, type DeviceType } from '../../devices/model/device-types.js';
import type { Device } from '../../devices/model/device.js';
import { inEachLanguage, type Say, wording, type Wording } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import type { Fields } from '../../pages/kit/fields.js';
import { refuseIfAny } from '../../pages/kit/outcome.js';
import { hiddenFields } from '../../pages/kit/parts.js';
import { asTyped, type Edit, fingerprint, languageFor, LONGEST_NAME, nameProblem } from './edit.js';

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

function problemWith(field: Field, value: string, say: Say): string | false {
  if (field === 'name') return nameProblem(value, say);
  if (field !== 'nicknames') return !CHOICES[field]!.has(value) && say('home.noSuchChoice', { field: LABELS[field] });
  const [names, most] = [linesOf(value), LIMITS.nicknamesPerDevice];
  if (names.length > most) return say('home.tooManyNicknames', { most });
  return names.some((name) => fold(name) === '') && say('home.emptyNickname');
}

/** Only the fields that the owner touched, so that an old form takes back nothing that was changed since. */
export function readCorrections(home: HomeView, device: Device, form: JsonRecord, say: Say): Edit | undefined {
  const touched = FIELDS.filter(
    (field) => field in form && fingerprint(sentValue(form, field)) !== form[`shown-${field}`],
  );
  if (touched.length === 0) return undefined;
  const stored = storedValues(home, device);
  const changed = touched.filter((field) => sentValue(form, field) !== stored[field]);
  refuseIfAny(
    say('form.refused'),
    Object.fromEntries(changed.map((field) => [field, problemWith(field, sentValue(form, field), say)])),
  );
  const sent = <T>(field: Field, parse: (value: string) => T): T | undefined =>
    changed.includes(field) ? parse(sentValue(form, field)) : undefined;
  const line = (field: Field, language: string): string => {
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

function control(fields: Fields, name: Field, value: string, say: Say): Html {
  const field = { name, value, label: say(LABELS[name]), hint: HINTS[name] && say(HINTS[name]) };
  if (name === 'name') return fields.input({ ...field, attributes: html`required maxlength="${LONGEST_NAME}"` });
  if (name === 'nicknames') return fields.textarea(field);
  const options = [...CHOICES[name]!].map(([choice, label]): [string, string] => [choice, say(label)]);
  if (name === 'type') options.push(...options.splice(1).sort((a, b) => a[1].localeCompare(b[1])));
  return fields.select(field, options);
}

export function correctionFields(home: HomeView, device: Device, fields: Fields, say: Say): Html {
  const stored = storedValues(home, device);
  const shown = FIELDS.map((field): [string, string] => [
    `shown-${field}`,
    textOf(fields.typed?.[`shown-${field}`]) || fingerprint(stored[field]),
  ]);
  return html`${FIELDS.map((field) => control(fields, field, stored[field], say))}
    ${hiddenFields(Object.fromEntries(shown))}<button class="primary">${say('common.save')}</button>`;
}
