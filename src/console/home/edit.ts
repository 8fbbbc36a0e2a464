import type { Entry } from '../../catalog/entry.js';
import { hashOf } from '../../common/hash.js';
import { isRecord } from '../../common/json.js';
import type { OrganizeRequest } from '../../devices/organizing/organizer.js';
import type { Say, Wording } from '../../i18n/wording.js';

export const LONGEST_NAME = 200;

/** What a sent form comes to. */
export interface Edit {
  request: OrganizeRequest;
  /** A line for each thing that would change. Without any, all is already as the owner asks. */
  summary: Wording[];
}

/** As a text field sends it back. */
export const asTyped = (text: string): string => text.replace(/[\r\n]/g, '').trim();

/** A name that exists only once is replaced. Of one with translations, it is the one that the page showed. */
export function languageFor(named: Entry[], shown: string): string | undefined {
  return named.some(({ name }) => isRecord(name)) ? shown : undefined;
}

/** Stands in a form for the value that a field was shown with, which would double the form's size. */
export const fingerprint = (value: string): string => hashOf(value).slice(0, 12);

export function nameProblem(name: string, say: Say, longest: number = LONGEST_NAME): string | false {
  return (name === '' || name.length > longest) && say('home.nameLength', { longest });
}
