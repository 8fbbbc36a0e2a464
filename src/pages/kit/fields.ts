import { hashOf } from '../../common/hash.js';
import { type JsonRecord, textOf } from '../../common/json.js';
import { type Html, html } from '../html.js';
import type { Outcome } from './outcome.js';

interface Field {
  name: string;
  label: string;
  /** What it holds, unless its form was refused. */
  value?: string;
  hint?: string;
  /** Further attributes, such as `type`. */
  attributes?: Html;
}

type Option = [value: string, label: string];

/** The fields of one form. After a refusal they hold what was typed, and each has its problem beside it. */
export class Fields {
  hasFocus = false;
  /** Undefined unless the form was refused. */
  readonly typed?: JsonRecord;
  private readonly problems: Map<string, string>;

  constructor(
    private readonly at: string,
    outcome?: Outcome,
  ) {
    this.typed = outcome?.typed;
    this.problems = new Map(Object.entries(outcome?.problems ?? {}));
  }

  input(field: Field): Html {
    return this.labelled(field, (common) => html`<input ${common} value="${this.valueOf(field)}" />`);
  }

  textarea(field: Field): Html {
    return this.labelled(field, (common) => html`<textarea ${common} rows="3">${this.valueOf(field)}</textarea>`);
  }

  select(field: Field, options: Option[]): Html {
    const chosen = this.valueOf(field);
    return this.labelled(
      field,
      (common) =>
        html`<select ${common}>
          ${options.map(([value, label]) => html`<option value="${value}" ${value === chosen && 'selected'}>${label}</option>`)}
        </select>`,
    );
  }

  checkboxes({ name, label }: Field, options: Option[], ticked: string[] = []): Html {
    const chosen = this.typed ? [this.typed[name]].flat() : ticked;
    const boxes = options.map(
      ([value, text]) =>
        html`<label class="choice"
          ><input
            type="checkbox"
            name="${name}"
            value="${value}"
            ${chosen.includes(value) && 'checked'}
            ${this.marks({ name, label })}
          />${text}</label
        >`,
    );
    return html`<fieldset>
      <legend>${label}</legend>
      ${this.problem(name)}${boxes}
    </fieldset>`;
  }

  private valueOf({ name, value = '' }: Field): string {
    return this.typed && name in this.typed ? textOf(this.typed[name]) : value;
  }

  private idOf(name: string): string {
    return `field-${hashOf(`${this.at} ${name}`).slice(0, 10)}`;
  }

  private labelled(field: Field, control: (common: Html) => Html): Html {
    const { name, label, hint, attributes } = field;
    const id = this.idOf(name);
    // Without `autocomplete="off"`, Back would bring old entries into a fresh form. The first attribute of a name counts.
    const common = html`id="${id}" name="${name}" ${attributes} autocomplete="off" ${this.marks(field)}`;
    return html`<div class="field">
      <label for="${id}">${label}</label>
      ${this.problem(name)}${control(common)} ${hint && html`<small class="muted" id="${id}-hint">${hint}</small>`}
    </div>`;
  }

  private marks({ name, hint }: Field): Html {
    const [id, isRefused] = [this.idOf(name), this.problems.has(name)];
    const described = [isRefused && `${id}-problem`, hint && `${id}-hint`].filter(Boolean).join(' ');
    const takesFocus = isRefused && !this.hasFocus;
    this.hasFocus ||= takesFocus;
    return html`${described && html`aria-describedby="${described}"`} ${isRefused && html`aria-invalid="true"`}
    ${takesFocus && 'autofocus'}`;
  }

  private problem(name: string): Html | false {
    const problem = this.problems.get(name);
    return problem !== undefined && html`<p class="problem" id="${this.idOf(name)}-problem">${problem}</p>`;
  }
}
