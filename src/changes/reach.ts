import type { Catalog } from '../catalog/catalog.js';
import { type Entry, isButton, toEntry } from '../catalog/entry.js';
import { isDebuggerInput, isVariable, objectControlledBy } from '../catalog/special-states.js';
import { hasClosedChoices } from '../catalog/values/coerce-value.js';
import { memoized } from '../common/memoized.js';
import type { PossibleValue, Reference } from '../references/reference.js';
import type { References, Referrer } from '../references/references.js';
import { isRule } from '../references/rule-references.js';
import { runsByItself } from '../references/scene-references.js';
import { type Effect, reportOf, type StateEffect } from './effect.js';
import type { KnownDevices } from './known-devices.js';

// A loop of formulas could make a new value at each turn.
const VALUES_PER_STATE = 8;

/** A device may round a number, pass through others on its way, or let a button spring back. */
function asReported(state: Entry, value: PossibleValue): PossibleValue {
  const isExact = isVariable(state.id) || typeof value === 'boolean' || hasClosedChoices(state);
  return isExact && !isButton(state) ? value : undefined;
}

/** Follows effects to all that they set off, as far as objects tell. What a script written by hand reacts to is beyond it. */
export class Reach {
  constructor(
    private readonly catalog: Catalog,
    private readonly references: References,
    private readonly devices: Pick<KnownDevices, 'reportersOf'>,
  ) {}

  of(direct: Effect[]): Effect[] {
    const effects: Effect[] = [];
    const seen = new Map<string, Set<PossibleValue>>();
    const add = (effect: Effect): unknown => {
      if (effect.kind !== 'write' && effect.kind !== 'report') return effects.push(effect);
      const key =
        effect.kind === 'write' ? `${effect.degree} ${Boolean(effect.isReport)} ${effect.state.id}` : effect.id;
      const values = memoized(seen, key, () => new Set<PossibleValue>());
      const value = values.size < VALUES_PER_STATE ? effect.value : undefined;
      return !values.has(value) && values.add(value) && effects.push({ ...effect, value });
    };
    direct.forEach(add);
    for (const effect of effects) this.following(effect).forEach(add);
    return effects;
  }

  /** What an alias or a scene writes when it gets `input`, or a script when it runs. */
  writesOf(holder: Entry, input: PossibleValue, only: (reference: Reference) => boolean = () => true): StateEffect[] {
    const isByHand = holder.type === 'script' && !isRule(holder);
    return this.references
      .in(holder)
      .filter(only)
      .flatMap(({ id, use, valuesFor, isReport }) => {
        const isPattern = isByHand && id.includes('*');
        const states = (isPattern ? this.catalog.matching(id) : [this.catalog.get(id)]).filter(
          (entry): entry is Entry => entry?.type === 'state',
        );
        return states.flatMap((state): StateEffect[] => {
          const write = { kind: 'write', state, isReport, through: holder } as const;
          // Such a script may write whatever it names, in ways that reading it does not show.
          const named = isByHand ? [{ ...write, value: undefined, degree: 'named' } as const] : [];
          if (!valuesFor || isPattern || (use === 'unclear' && !state.writable)) return named;
          const isOfItsType = (value: PossibleValue): boolean =>
            [typeof value, 'mixed', undefined].includes(state.valueType) || !!state.extra.sceneMembers;
          return [
            ...valuesFor(input).map(
              (value) => ({ ...write, value: isOfItsType(value) ? value : undefined, degree: 'made' }) as const,
            ),
            ...named,
          ];
        });
      });
  }

  private following(effect: Effect): Effect[] {
    if (effect.kind === 'run')
      return this.writesOf(effect.holder, undefined).map((write) =>
        effect.restores && write.degree === 'made' ? { ...write, degree: 'restored' } : write,
      );
    if (effect.kind === 'report')
      return this.references.to(effect.id).flatMap((referrer) => this.reaction(referrer, effect.value));
    if (effect.kind !== 'write') return [];
    const { state, value, degree, isReport } = effect;
    const passedOn = [...this.writesOf(state, value), ...this.controlledBy(effect)].map((next) => {
      if (next.kind !== 'write') return next;
      // What is passed on is no surer than its cause, and an alias passes a report on as a report.
      return {
        ...next,
        degree: degree === 'made' ? next.degree : degree,
        isReport: state.alias ? isReport : next.isReport,
      };
    });
    if (degree !== 'made' || state.alias) return passedOn;
    const reports = this.devices.reportersOf(state).map((reporter) => reportOf(reporter));
    return [...passedOn, reportOf(state, asReported(state, value)), ...reports];
  }

  private controlledBy({ state, value, degree }: StateEffect): Effect[] {
    const id = objectControlledBy(state.id);
    if (!id) return [];
    const entry = this.catalog.get(id) ?? toEntry(id, {});
    const started = entry.type === 'script' && (value || value === undefined) ? this.writesOf(entry, undefined) : [];
    if (degree === 'named' || degree === 'restored') return started;
    const code: Effect[] = isDebuggerInput(state.id) ? [{ kind: 'code', what: `What is written to ${state.id}` }] : [];
    return [{ kind: 'object', right: 'write', entry, was: entry, through: state }, ...code, ...started];
  }

  private reaction({ holder, id, use, firesOn, runsWith, member }: Referrer, value: PossibleValue): Effect[] {
    if (holder.alias && use === 'reads') {
      const isPlain = !holder.alias.readFormula && typeof value === 'boolean' && holder.valueType === 'boolean';
      return [reportOf(holder, isPlain ? value : undefined)];
    }
    if (!holder.extra.enabled) return [];
    // A scene's own state says whether its members match it.
    if (use === 'sets') return [reportOf(holder)];
    if (use === 'copies')
      return holder.type === 'script' || runsByItself(holder)
        ? this.writesOf(holder, undefined, (other) => other.member === member)
        : [];
    if (!firesOn || (value !== undefined && !firesOn(value))) return [];
    if (holder.type === 'script') return this.writesOf(holder, undefined);
    return [{ kind: 'write', state: holder, value: runsWith, degree: 'made', through: this.catalog.get(id) }];
  }
}
