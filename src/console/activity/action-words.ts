import { Injectable } from '@nestjs/common';
import { Catalog } from '../../catalog/catalog.js';
import { Home } from '../../devices/home.js';
import { type Language, type Say, sayIn, type Wording, wordingIfAny } from '../../i18n/wording.js';
import type { ActionView } from '../../journal/action-log.js';
import type { ActionOutcome, ChangeSummary } from '../../journal/action-record.js';
import type { Tone } from '../../pages/kit/parts.js';
import { JobBook } from '../../upkeep/jobs/job-book.js';
import { bareUser, clientInWords } from '../people.js';
import { type ChangeLine, ChangeWords } from './change-words.js';

const TONES: Partial<Record<ActionOutcome, Tone>> = {
  done: 'good',
  failed: 'bad',
  refused: 'bad',
  offline: 'bad',
  declined: 'bad',
};

const QUESTIONS = new Set<ActionOutcome>(['waiting', 'approved', 'declined', 'expired']);

/** All that a row of the journal says beside its time and its changes. */
export interface ActionHead {
  who: string;
  tool: string;
  /** What it was aimed at, for one that has no changes. */
  subject?: ChangeLine;
  problem?: string;
  /** The server's own message, which is English. */
  reason?: string;
  marks: [text: string, Tone][];
}

/** Actions in one language. The page, its search and the CSV all take their words from here. */
export class ActionWords {
  constructor(
    readonly say: Say,
    private readonly changes: ChangeWords,
    private readonly jobTitles: ReadonlyMap<string, Wording>,
  ) {}

  headOf(action: ActionView): ActionHead {
    const { say } = this;
    const [, name = '', byTimer] = /^(.*?)( \(timer\))?$/.exec(action.tool) ?? [];
    const tool = say(wordingIfAny(`tool.${name}`) ?? { en: name });
    const [, code, reason] = /^(?:([a-z_]+): )?(.*)$/s.exec(action.error ?? '') ?? [];
    const problem = wordingIfAny(`failure.${code ?? action.outcome}`);
    return {
      who: `${clientInWords(action, say)} · ${bareUser(action.user)}`,
      tool: QUESTIONS.has(action.outcome)
        ? say('tool.question', { tool })
        : byTimer
          ? say('tool.byTimer', { tool })
          : tool,
      subject: action.changes.length === 0 ? this.aimOf(action, byTimer !== undefined) : undefined,
      problem: reason ? say(problem ?? 'failure.other') : undefined,
      reason,
      marks: this.marksOf(action),
    };
  }

  lineOf({ id }: ActionView, change: ChangeSummary): ChangeLine {
    const title = change.kind === 'event' && this.jobTitles.get(id);
    return this.changes.lineOf(title ? { ...change, after: this.say(title) } : change);
  }

  namesOf(ids: string[]): string {
    return [...new Set(ids.map((id) => this.changes.subjectOf(id).name))].join(', ');
  }

  private aimOf({ target, name }: ActionView, isByTimer: boolean): ChangeLine {
    return isByTimer && name?.includes(': ')
      ? this.changes.ofTimerLabel(name)
      : { ...this.changes.subjectOf(target, name), shifts: [] };
  }

  private marksOf({ outcome, undoneBy, partlyUndoneBy, approvedBy, declinedBy }: ActionView): [string, Tone][] {
    const { say } = this;
    const marks: [string | undefined, Tone][] = [
      [outcome === 'approved' ? undefined : say(`outcome.${outcome}`), TONES[outcome] ?? 'warn'],
      [undoneBy && say('activity.undone'), 'plain'],
      [partlyUndoneBy && say('activity.partlyUndone'), 'warn'],
      [approvedBy && say('activity.approvedBy', { user: bareUser(approvedBy) }), 'plain'],
      [
        declinedBy && say(approvedBy ? 'activity.withdrawnBy' : 'activity.declinedBy', { user: bareUser(declinedBy) }),
        'plain',
      ],
    ];
    return marks.filter((mark): mark is [string, Tone] => mark[0] !== undefined);
  }
}

@Injectable()
export class ActionWordings {
  constructor(
    private readonly catalog: Catalog,
    private readonly home: Home,
    private readonly jobs: JobBook,
  ) {}

  async in(language: Language): Promise<ActionWords> {
    const [say, home] = [sayIn(language), await this.home.unfilteredView(language)];
    const titles = new Map((await this.jobs.all()).map(({ actionId, title }) => [actionId, title]));
    return new ActionWords(say, new ChangeWords(this.catalog, home, say), titles);
  }
}
