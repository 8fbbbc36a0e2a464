import type { Command, Reading, StoredObject, Values, Write } from '../model.js';
import { doneBy, type Send, type Tests } from './messages.js';

/** The adapter shows a fraction as a percentage where the CCU's unit is "100%". */
const factorOf = ({ native }: StoredObject) => (native?.UNIT === '100%' ? 100 : 1);

/** A channel with its states. It takes and gives values as the CCU knows them: fractions, and the labels of lists. */
export class Channel {
  readonly type: string;

  constructor(
    private readonly object: StoredObject,
    private readonly states: ReadonlyMap<string, StoredObject>,
  ) {
    this.type = String(object.native?.TYPE);
  }

  readonly send: Send = ([id, value]) => {
    const state = this.states.get(id);
    if (!state || typeof value !== 'number') return [[id, value]];
    const labels = state.native?.VALUE_LIST as string[] | undefined;
    return [[id, labels ? labels[value] : value / factorOf(state)]];
  };

  idOf(key: string): string {
    return `${this.object._id}.${key}`;
  }

  idsOf(...keys: string[]): string[] {
    return keys.map((key) => this.idOf(key)).filter((id) => this.states.has(id));
  }

  isList(key: string): boolean {
    return this.states.get(this.idOf(key))?.native?.TYPE === 'ENUM';
  }

  takes(key: string): boolean {
    return (Number(this.states.get(this.idOf(key))?.native?.OPERATIONS) & 2) > 0;
  }

  /** As the adapter stores them. Keys that the channel lacks are left out. */
  stored(values: Record<string, boolean | number | string>): Write[] {
    return Object.entries(values).flatMap(([key, value]): Write[] => {
      const state = this.states.get(this.idOf(key));
      if (!state) return [];
      if (typeof value === 'string') return [[state._id, (state.native!.VALUE_LIST as string[]).indexOf(value)]];
      return [[state._id, typeof value === 'number' ? value * factorOf(state) : value]];
    });
  }

  given(values: Record<string, boolean | number | string>): Values {
    return Object.fromEntries(this.stored(values));
  }

  own(tests: Tests): Tests {
    return Object.fromEntries(Object.entries(tests).map(([key, test]) => [this.idOf(key), test]));
  }

  command(set: Command['set'], effective: Tests, harmless: Tests = {}, more: Partial<Command> = {}): Command[] {
    if (!Object.keys(effective).some((key) => this.takes(key))) return [];
    return [{ set, isDoneBy: doneBy(this.send, this.own(effective), this.own(harmless)), ...more }];
  }

  reading(
    reported: Record<string, boolean | number | string>,
    values: Reading['values'],
    stale: Values = {},
  ): Reading[] {
    return this.stored(reported).length > 0 ? [{ given: { ...stale, ...this.given(reported) }, values }] : [];
  }
}
