import { Failure, type FailureCode } from '../common/failure.js';
import { type Key, type Say, type Wording, wording } from '../i18n/wording.js';

interface Explanation {
  why: Wording;
  remedy: Wording;
  /** The input that is at fault. */
  field?: 'name' | 'url' | 'token';
  /** For the model alone, in English: what the controller itself said, and where the remedy is applied. */
  quoted?: string;
  where?: string;
}

/** A failure that the model gets in English, and the setup page in the reader's language. */
export class Problem extends Failure {
  constructor(
    code: FailureCode,
    readonly explanation: Explanation,
  ) {
    const { why, remedy, quoted, where } = explanation;
    super(code, quoted ? why.en.replace(/\.$/, () => `: ${quoted}.`) : why.en, [remedy.en, where].join(' ').trim());
  }

  worded(say: Say): string {
    return `${say(this.explanation.why)} ${say(this.explanation.remedy)}`;
  }
}

export function badInput(field: Explanation['field'], why: Wording, remedy: Key): Problem {
  return new Problem('invalid_argument', { field, why, remedy: wording(remedy) });
}

export const ON_THE_PAGE = 'The person does this on the page that open_setup starts.';
