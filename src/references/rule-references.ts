import type { Entry } from '../catalog/entry.js';
import { isRecord, jsonOrUndefined, type JsonRecord, nestsDeeperThan, textOf } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { fold } from '../common/text.js';
import type { Delivery, Watch, Write } from '../rule-engine/program.js';
import { createValues, idsRead } from '../rule-engine/values.js';
import type { Reference, Use } from './reference.js';

/** Begins the line that ends a compiled rule. */
export const RULE_MARK = '// iobroker.mcp rule ';
const PROGRAM = /^const rule = (\{$[^]*?^\});$/m;
// They say how to write or what to tell, and not whether.
const UNDECISIVE = new Set(['when', 'back', 'snapshots', 'text', 'title']);

/** Whether it was compiled from a rule, in any format. */
export function isRule({ extra }: Entry): boolean {
  return textOf(extra.source).includes(`\n${RULE_MARK}`);
}

/** The program in a rule's script, and the script without it. Anybody may have edited it, so its shape is unchecked. */
export function splitRule(source: string): { program?: JsonRecord; rest: string } {
  const [whole, json] = (source.includes(`\n${RULE_MARK}`) && PROGRAM.exec(source)) || [];
  const program = json && jsonOrUndefined(json);
  if (!isRecord(program) || nestsDeeperThan(program, LIMITS.argumentDepth)) return { rest: source };
  return { program, rest: source.replace(PROGRAM, whole!.replace(/[^\n]/g, '')) };
}

/** What the comments at the top of a rule's script say that it does. */
export function headOfRule(source: string): string[] | undefined {
  if (!splitRule(source).program) return undefined;
  const lines = source.slice(0, source.search(PROGRAM)).matchAll(/^\/\/ (".*")$/gm);
  return Array.from(lines, ([, line]) => textOf(jsonOrUndefined(line!)));
}

function recordsIn(part: unknown, skips?: Set<string>): JsonRecord[] {
  const all = [part];
  for (const value of all)
    if (typeof value === 'object' && value !== null)
      for (const [key, child] of Object.entries(value)) if (!skips?.has(key)) all.push(child);
  return all.filter(isRecord);
}

/** Those without a `value` may write any. */
export function writesIn(part: unknown): Write[] {
  return recordsIn(part)
    .filter(({ write }) => typeof write === 'string')
    .map((write) => ({ ...write, value: write.from ? undefined : write.value }) as Write);
}

export function deliveriesIn(part: unknown): Delivery[] {
  return recordsIn(part).filter(({ adapter, instance }) => adapter && typeof instance === 'string') as never;
}

/** Whether a state's value could meet a probe, whatever the other states hold. */
function meeting(id: string, probe: JsonRecord | undefined): Reference['firesOn'] {
  if (!isRecord(probe?.test) || Object.keys(probe.test).length === 0 || probe.counts) return () => true;
  const { source, test } = probe as unknown as Watch;
  return (val) => {
    const values = createValues(new Map([[id, { val, ts: 0 }]]), '', { fold });
    try {
      return values.meets(values.of(source), test) !== false;
    } catch {
      return true;
    }
  };
}

export function ruleReferences({ triggers, conditions, actions }: JsonRecord): Reference[] {
  const probed = (probes: unknown[], use: Use): Reference[] =>
    probes.filter(isRecord).flatMap((probe) => idsRead(probe).map((id) => ({ id, use, firesOn: meeting(id, probe) })));
  const listed = (part: unknown, key: string): unknown[] =>
    [part].flat().flatMap((item) => (isRecord(item) ? (item[key] ?? []) : []));
  const nested = [conditions].flat().filter((check) => !isRecord(check) || check.is !== 'value');
  const decisive = [
    nested,
    ...recordsIn(actions, UNDECISIVE).flatMap(({ check, until }) => check ?? until ?? []),
  ].flatMap(idsRead);
  const all = writesIn(actions);
  const memberOf = (id: unknown): number => all.findIndex(({ write }) => write === id);
  const writes = all.map(({ write, value, ack }): Reference => ({
    id: write,
    use: 'writes',
    valuesFor: () => [value],
    isReport: Boolean(ack),
    member: memberOf(write),
  }));
  const copies = recordsIn(actions, UNDECISIVE).flatMap(({ write, from, step }) =>
    typeof write === 'string' && from && !step ? idsRead(from).map((id) => ({ id, write })) : [],
  );
  const known = [
    ...probed(listed(triggers, 'watches'), 'trigger'),
    ...probed(listed(conditions, 'probes'), 'reads'),
    ...decisive.map((id): Reference => ({ id, use: 'reads', firesOn: () => true })),
    ...copies.map(({ id, write }): Reference => ({
      id,
      use: 'copies',
      member: memberOf(write),
    })),
  ];
  const named = new Set(known.map(({ id }) => id));
  const others = idsRead([triggers, conditions, actions]).filter((id) => !named.has(id));
  return [...known, ...others.map((id): Reference => ({ id, use: 'reads' })), ...writes];
}
