import type { JsonRecord } from '../../common/json.js';
import type { Tone } from './parts.js';

/** What a sent form came to, in the person's language. It is kept for the page that the redirect leads to. */
export interface Outcome {
  tone: Tone;
  text: string;
  /** The form or card that it belongs to. Where the page has none by that name, it is shown at the top. */
  at?: string;
  /** The path to go on to, if that is not the form's own page. */
  goTo?: string;
  /** Why fields were refused, by their names. */
  problems?: Record<string, string>;
  /** All that a refused form held. */
  typed?: JsonRecord;
  /** Whatever else the page needs, such as a new secret or a further question. */
  details?: JsonRecord;
  /** Set for a question, which a reload must not take away. */
  stays?: true;
}

/** Throw it to have the form shown again as it was typed, with these messages beside their fields. */
export class Refused extends Error {
  constructor(
    text: string,
    readonly problems: Record<string, string> = {},
  ) {
    super(text);
  }
}

export function refuseIfAny(text: string, problems: Record<string, string | false | undefined>): void {
  const found = Object.entries(problems).filter((pair): pair is [string, string] => Boolean(pair[1]));
  if (found.length > 0) throw new Refused(text, Object.fromEntries(found));
}
