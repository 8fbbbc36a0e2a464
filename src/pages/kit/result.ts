import type { JsonRecord } from '../../common/json.js';
import { type Html, html } from '../html.js';
import { Fields } from './fields.js';
import type { Outcome } from './outcome.js';

/** What a page shows of the form that led to it. The focus brings it into view, also without scripts. */
export class Result {
  private isPlaced = false;
  private fields?: Fields;

  constructor(private readonly outcome?: Outcome) {}

  get details(): JsonRecord {
    return this.outcome?.details ?? {};
  }

  /** The outcome, if it belongs to this place. */
  of(at: string): Outcome | undefined {
    return this.outcome?.at === at ? this.outcome : undefined;
  }

  /** Call it before `noticeAt`, so that a refused field takes the focus in place of the notice. */
  fieldsAt(at: string): Fields {
    const fields = new Fields(at, this.of(at));
    if (this.of(at)) this.fields = fields;
    return fields;
  }

  noticeAt(at: string, more?: Html | false): Html | false {
    return this.of(at) !== undefined && this.notice(more);
  }

  /** For the top of the page, once the rest is made: the outcome, unless a place has shown it. */
  notice(more?: Html | false): Html | false {
    if (!this.outcome || this.isPlaced) return false;
    this.isPlaced = true;
    const { tone, text } = this.outcome;
    return html`<div class="notice ${tone}" id="result" tabindex="-1" ${!this.fields?.hasFocus && 'autofocus'}>
      <p role="${tone === 'bad' ? 'alert' : 'status'}">${text}</p>
      ${more}
    </div>`;
  }
}
