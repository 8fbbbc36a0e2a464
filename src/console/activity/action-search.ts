import { Info } from 'luxon';
import { memoized } from '../../common/memoized.js';
import { fold } from '../../common/text.js';
import { momentIn } from '../../i18n/formats.js';
import type { ActionView } from '../../journal/action-log.js';
import type { ChangeSummary } from '../../journal/action-record.js';
import type { ActionWords } from './action-words.js';
import { type ChangeLine, shiftInWords } from './change-words.js';

const textOfLine = ({ name, rooms, device, shifts }: ChangeLine): string =>
  [name, rooms, device?.nameText, ...shifts.map(shiftInWords)].join(' ');

/** Finds the rows that show every word of a query, in whichever language they are shown. */
export class ActionSearch {
  private readonly words: string[];
  private readonly months: string;
  private readonly known = new Map<string, string[]>();

  constructor(
    query: string,
    private readonly languages: ActionWords[],
  ) {
    this.words = query.split(/\s+/).map(fold).filter(Boolean);
    this.months = fold(
      languages.flatMap(({ say }) => Info.monthsFormat('short', { locale: say('format.language') })).join(' '),
    );
  }

  fits(action: ActionView): boolean {
    const found = new Set([
      ...this.wordsInHead(action),
      ...action.changes.flatMap((change) => this.wordsIn(action, change)),
    ]);
    const rest = this.words.filter((word) => !found.has(word));
    // Formatting a time takes longer than all the rest.
    if (!rest.every((word) => /\d/.test(word) || this.months.includes(word))) return false;
    return rest.every((word) => this.languages.some(({ say }) => fold(momentIn(say, action.ts)).includes(word)));
  }

  /** A row shows only its first changes, so those that were asked for move up. */
  ranked(action: ActionView): ChangeSummary[] {
    return action.changes.toSorted((a, b) => this.wordsIn(action, b).length - this.wordsIn(action, a).length);
  }

  private wordsInHead(action: ActionView): string[] {
    const { id, ...alike } = { ...action, ts: 0, time: '', changes: action.changes.length > 0 };
    const shown = this.among(JSON.stringify(alike), (words) => {
      const { who, tool, subject, problem, reason, marks } = words.headOf(action);
      const stored = [action.tool, action.client, action.target, action.name];
      return [
        who,
        tool,
        subject && textOfLine(subject),
        problem,
        reason,
        ...marks.map(([text]) => text),
        ...stored,
      ].join(' ');
    });
    return this.words.includes(id) ? [...shown, id] : shown;
  }

  private wordsIn(action: ActionView, change: ChangeSummary): string[] {
    return this.among(JSON.stringify(change), (words) =>
      [textOfLine(words.lineOf(action, change)), change.target, change.name].join(' '),
    );
  }

  /** A home repeats itself, so most texts need to be worded only once. */
  private among(key: string, textIn: (words: ActionWords) => string): string[] {
    return memoized(this.known, key, () => {
      const text = fold(this.languages.map(textIn).join(' '));
      return this.words.filter((word) => text.includes(word));
    });
  }
}
