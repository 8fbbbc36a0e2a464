import { isRecord, type JsonRecord, numberOf, textOf, textsOf } from '../../common/json.js';
import { translationsOf } from '../../common/text.js';

// They show or do something, and store nothing under their key.
const NO_SETTING =
  /^(?:static|header|divider|sendTo$|custom|deviceManager|alive|state$|pattern|infoBox|qrCode|uuid|checkLicense|iframe|(?:text|image|iframe|qrCode)SendTo)/;
const CONTAINERS = ['panel', 'tabs', ''];

/** A text in each of the languages that people here may type it in. The first is the one to show. */
export type Spellings = string[];

/** One field of a settings page, or one column of a table. */
export interface Field {
  /** Its path in `native`. */
  key: string;
  type: string;
  labels: Spellings;
  section?: string;
  help?: string;
  unit?: string;
  min?: number;
  max?: number;
  maxLength?: number;
  options?: { value: unknown; labels: Spellings }[];
  /** It holds several values: a list, or with a delimiter one text. */
  isList?: boolean;
  delimiter?: string;
  isReadOnly?: boolean;
  columns?: Field[];
  /** ioBroker admin encrypts it in a way of its own. */
  isSealed?: boolean;
}

export type Translator = (text: unknown) => Spellings;

/** `catalogs` go with `languages`. */
export function translator(languages: string[], catalogs: JsonRecord[]): Translator {
  return (text) => {
    const found = languages.map((language, index) =>
      isRecord(text) ? text[language] : catalogs[index]![textOf(text)],
    );
    const known = found.flatMap(translationsOf);
    return [...new Set(known.length > 0 ? known : translationsOf(text))];
  };
}

function optionsOf(options: unknown, say: Translator): NonNullable<Field['options']> {
  return [options].flat().flatMap((option) => {
    if (!isRecord(option)) return [{ value: option, labels: translationsOf(option) }];
    return option.items ? optionsOf(option.items, say) : [{ value: option.value, labels: say(option.label) }];
  });
}

function fieldOf(key: string, item: JsonRecord, say: Translator, section?: string): Field {
  const type = textOf(item.type);
  const isClosed = Array.isArray(item.options) && (type === 'select' || (type === 'autocomplete' && !item.freeSolo));
  const columns = Array.isArray(item.items)
    ? item.items.filter(isRecord).filter(({ attr }) => textOf(attr))
    : undefined;
  return {
    key,
    type,
    labels: say(item.label ?? item.title),
    section,
    help: say(item.help)[0],
    unit: textOf(item.unit) || undefined,
    min: numberOf(item.min) ?? (type === 'port' ? 0 : undefined),
    max: numberOf(item.max) ?? (type === 'port' ? 65_535 : undefined),
    maxLength: numberOf(item.maxLength),
    options: isClosed ? optionsOf(item.options, say) : undefined,
    isList: type === 'chips' || item.multiple === true || undefined,
    delimiter: textOf(item.delimiter) || undefined,
    isReadOnly: item.readOnly === true || item.disabled === true || undefined,
    columns: columns?.map((column) => ({
      ...fieldOf(textOf(column.attr), column, say),
      isSealed: textsOf(item.encryptedAttributes).includes(textOf(column.attr)),
    })),
  };
}

/** The fields of a `jsonConfig`. Its conditions, validators and computed defaults are JavaScript, and are never run. */
export function fieldsOf(page: JsonRecord, say: Translator, section?: string): Field[] {
  return Object.entries(isRecord(page.items) ? page.items : {}).flatMap(([key, item]) => {
    if (!isRecord(item)) return [];
    if (CONTAINERS.includes(textOf(item.type))) return fieldsOf(item, say, say(item.label)[0] ?? section);
    return key.startsWith('_') || item.doNotSave || NO_SETTING.test(textOf(item.type))
      ? []
      : fieldOf(key, item, say, section);
  });
}
