import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, isButton, nameOf } from '../catalog/entry.js';
import { attempt, Failure } from '../common/failure.js';
import { instanceOf } from '../common/ids.js';
import { isRecord, textOf, textsOf } from '../common/json.js';
import { memoized } from '../common/memoized.js';
import { fold, quote } from '../common/text.js';
import { TimeSlicer } from '../common/time-slicer.js';
import type { HomeView } from '../devices/home-view.js';
import { Home } from '../devices/home.js';
import { orderIn } from '../devices/slots/orders.js';
import { linksIn } from '../devices/slots/slot.js';
import type { PossibleValue, Reference } from '../references/reference.js';
import { References } from '../references/references.js';
import { isRule } from '../references/rule-references.js';
import { runsByItself } from '../references/scene-references.js';
import { argumentsOf } from '../references/script-references.js';
import type { Scalar, Trigger } from '../rule-engine/program.js';
import { createValues, idsRead } from '../rule-engine/values.js';
import { programIn } from './rule-stamp.js';

const SHOWN = 10;
const CALLS = /^(?:sendTo(?:Async)?|(?:re)?startInstance(?:Async)?|stopInstance(?:Async)?)$/;
const WITHOUT_INSTANCE = /^(?:0_userdata|alias|scene)\./;

export interface Warning {
  kind: 'loop' | 'fight' | 'missing_instance';
  message: string;
  /** The other automations. */
  with?: string[];
}

/** A write, under each id at which it shows. */
type Signal = [id: string, value: PossibleValue];

const isTriggeredBy = ({ use, firesOn, watch }: Reference, value: PossibleValue): boolean =>
  watch
    ? value === undefined || (watch.value ?? value) === value
    : use === 'trigger' && !!firesOn && (value === undefined || firesOn(value));

/** What an automation would do to the others, as far as their objects show. */
@Injectable()
export class Warnings {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly references: References,
    private readonly home: Home,
  ) {}

  async on(caller: Caller, script: Entry): Promise<Warning[] | undefined> {
    const view = await this.home.viewFor(caller);
    const others = [
      ...this.readGate.below(caller, 'script', 'script'),
      ...this.readGate.below(caller, 'scene', 'state'),
    ].filter(({ id, extra }) => extra.enabled && id !== script.id);
    await new TimeSlicer().map(others, (other) => this.references.in(other));
    const warnings = [
      ...this.missingInstances(script),
      ...this.loop(view, script, others),
      ...this.fights(view, script, others),
    ];
    return warnings.length > 0 ? warnings.slice(0, SHOWN) : undefined;
  }

  private missingInstances(script: Entry): Warning[] {
    if (isRule(script)) return [];
    const called = textsOf(argumentsOf(script, CALLS)).map((name) => name.replace(/^system\.adapter\./, ''));
    const named = this.references
      .in(script)
      .filter(
        ({ id, use, watch }) =>
          (use === 'writes' || watch) && /^[a-z]/.test(id) && !WITHOUT_INSTANCE.test(id) && !this.catalog.get(id),
      )
      .map(({ id }) => instanceOf(id));
    const exists = (name: string): boolean =>
      [this.catalog.get(`system.adapter.${name}`), ...this.catalog.below(`system.adapter.${name}`)].some(
        (entry) => entry?.type === 'instance',
      );
    return [...new Set([...called, ...named])]
      .filter((name) => /^[\w-]+(?:\.\d+)?$/.test(name) && !exists(name))
      .map((name) => ({ kind: 'missing_instance', message: `It calls ${name}, and there is no such instance.` }));
  }

  /** The shortest way on which what it writes comes back to trigger it. */
  private loop(view: HomeView, script: Entry, others: Entry[]): Warning[] {
    const listeners = Map.groupBy(
      [script, ...others].flatMap((holder) => this.references.in(holder).map((reference) => ({ holder, reference }))),
      ({ reference }) => reference.id,
    );
    const ways = new Map<Entry, Entry[]>([[script, []]]);
    for (const [holder, way] of ways) {
      const next = this.signalsOf(view, holder).flatMap(([id, value]) => [
        ...(listeners.get(id) ?? []).flatMap((one) => (isTriggeredBy(one.reference, value) ? one.holder : [])),
        ...others.filter((other) => other.id === id),
      ]);
      if (holder !== script && next.includes(script)) {
        const names = [script, ...way, script].map((one) => quote(nameOf(one, view.language))).join(' → ');
        return [
          { kind: 'loop', message: `These can trigger each other in a loop: ${names}.`, with: way.map(({ id }) => id) },
        ];
      }
      for (const other of next) if (!ways.has(other)) ways.set(other, [...way, other]);
    }
    return [];
  }

  private fights(view: HomeView, script: Entry, others: Entry[]): Warning[] {
    const [own, triggers] = [this.aimsOf(view, script, others), triggersOf(script)];
    return others
      .filter((other) => (other.type === 'script' || runsByItself(other)) && !areApart(triggers, other))
      .flatMap((other): Warning[] => {
        const contested = [...this.aimsOf(view, other, others)].filter(([key, { values }]) =>
          own.get(key)?.values.some((value) => value === undefined || values.some((theirs) => theirs !== value)),
        );
        if (contested.length === 0) return [];
        const names = [...new Set(contested.map(([, { name }]) => name))].slice(0, SHOWN).join(', ');
        const message = `${quote(nameOf(other, view.language))} also sets ${names}, to another value, so the two can fight over it. The later one wins.`;
        return [{ kind: 'fight', message, with: [other.id] }];
      });
  }

  private writesOf(holder: Entry): Signal[] {
    return this.references
      .in(holder)
      .flatMap(({ id, use, valuesFor }) =>
        use === 'unclear' ? [] : (valuesFor?.(true) ?? []).map((value): Signal => [id, value]),
      );
  }

  private signalsOf(view: HomeView, holder: Entry): Signal[] {
    const stored = this.writesOf(holder).flatMap(([id, value]): Signal[] => [[id, value], ...this.behind(id, value)]);
    const reported = stored.flatMap(([id, value]): Signal[] => {
      const link = linksIn(view.owning(id)?.slots ?? {}).find(
        ([, { command, status }]) => status && command?.entry.id === id,
      )?.[1];
      const meant =
        link && value !== undefined && value !== null ? link.slot.codec.decode(link.command!, value) : undefined;
      const shown = meant === undefined ? undefined : attempt(() => link!.slot.codec.encode(link!.status!, meant));
      return link ? [[link.status!.entry.id, shown instanceof Failure ? undefined : shown]] : [];
    });
    return [...stored, ...reported].flatMap(([id, value]): Signal[] => [
      [id, value],
      ...this.references
        .aliasesOf(id)
        .map((alias): Signal => [
          alias.id,
          typeof value === 'boolean' && !alias.alias!.readFormula ? value : undefined,
        ]),
    ]);
  }

  private behind(id: string, value: PossibleValue): Signal[] {
    const entry = this.catalog.get(id);
    const passedOn = entry?.alias && this.references.in(entry).find(({ use }) => use === 'writes');
    return passedOn ? [[passedOn.id, passedOn.valuesFor!(value)[0]]] : [];
  }

  /** What it asks of each device, in people's terms, also through the scenes that it runs. */
  private aimsOf(
    view: HomeView,
    holder: Entry,
    others: Entry[],
  ): Map<string, { name: string; values: PossibleValue[] }> {
    const aims = new Map<string, { name: string; values: PossibleValue[] }>();
    const add = (key: string, name: string, value: PossibleValue): unknown =>
      memoized(aims, key, () => ({ name, values: [] as PossibleValue[] })).values.push(value);
    const writes = this.writesOf(holder).flatMap((write) => {
      const scene = others.find(({ id }) => id === write[0]);
      return scene ? this.writesOf(scene) : [write];
    });
    for (const [id, value] of writes.flatMap((write): Signal[] => [write, ...this.behind(...write)])) {
      const [entry, device] = [this.catalog.get(id), view.owning(id)];
      if (!entry || !view.sees(id) || isButton(entry)) continue;
      const order = device && value !== undefined ? orderIn(device.slots, { entry, value }) : undefined;
      const name = device ? view.nameOf(device) : nameOf(entry, view.language);
      add(id, name, value);
      if (order?.name === 'power' || order?.name === 'brightness')
        add(`${device!.id} is on`, name, Boolean(order.value));
    }
    return aims;
  }
}

const triggersOf = ({ extra }: Entry): Trigger[] | undefined => programIn(textOf(extra.source))?.triggers;

/** Two rules that act at different times of day, or on opposite values of one state, take turns. */
function areApart(own: Trigger[] | undefined, other: Entry): boolean {
  const theirs = own && triggersOf(other);
  return !!theirs && own.every((a) => theirs.every((b) => takeTurns(a, b)));
}

function takeTurns(one: Trigger, other: Trigger): boolean {
  if (one.weekdays && other.weekdays?.every((day) => !one.weekdays!.includes(day))) return true;
  if (one.on === 'time' && other.on === 'time')
    return one.at !== undefined && other.at !== undefined && !isDeepStrictEqual(one.at, other.at);
  if (one.on === 'press' && other.on === 'press') return one.key !== other.key;
  if (one.on !== 'value' || other.on !== 'value' || !isDeepStrictEqual(idsRead(one.watches), idsRead(other.watches)))
    return false;
  const [a, b] = [one.watches[0]!, other.watches[0]!];
  const sides = [a, b].flatMap(({ test }) => Object.values(test) as unknown[]);
  if (!isDeepStrictEqual(a.source, b.source)) return false;
  if (sides.some(isRecord)) return (a.test.above === undefined) !== (b.test.above === undefined);
  const { meets } = createValues(new Map(), '', { fold });
  const tried = sides.flatMap((side) =>
    typeof side === 'number' ? [side - 1e-6, side, side + 1e-6] : [side as Scalar],
  );
  return tried.length > 0 && !tried.some((value) => meets(value, a.test) && meets(value, b.test));
}
