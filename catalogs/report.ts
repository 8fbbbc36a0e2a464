import type { Fault, Verdict } from './judge.js';
import type { Model } from './model.js';

const CATALOG_TARGET = 0.98;
const KIND_TARGET = 0.9;

const isRight = ({ faults }: Verdict) => faults.length === 0;
const hasHazard = ({ faults }: Verdict) => faults.some(({ isHazard }) => isHazard);
const shareRight = (verdicts: Verdict[]) => verdicts.filter(isRight).length / verdicts.length;
/** Rounded down, so that a miss never looks like the target. */
const percent = (share: number) => `${(Math.floor(share * 1000) / 10).toFixed(1)} %`;
const byKind = (verdicts: Verdict[]) =>
  [...Map.groupBy(verdicts, ({ kind }) => kind)].toSorted(([a], [b]) => a.localeCompare(b));
const line = (name: string, ...cells: (string | number)[]) =>
  `  ${name.padEnd(14)}${cells.map((cell) => String(cell).padStart(9)).join('')}`;

function row(name: string, verdicts: Verdict[]): string {
  const rightIn = (aspect: Fault['aspect']) =>
    verdicts.filter(({ faults }) => faults.every((fault) => fault.aspect !== aspect)).length;
  const counts = [verdicts.length, rightIn('type'), rightIn('write'), rightIn('reading')];
  return line(name, ...counts, percent(shareRight(verdicts)), verdicts.filter(hasHazard).length);
}

export function table(verdicts: Verdict[]): string[] {
  return [
    line('kind', 'things', 'type', 'write', 'reading', 'right', 'hazards'),
    ...byKind(verdicts).map(([kind, ofKind]) => row(kind, ofKind)),
    row('all', verdicts),
  ];
}

export function missedTargets(verdicts: Verdict[]): string[] {
  const hazards = verdicts.filter(hasHazard).length;
  const weakKinds = byKind(verdicts).filter(([, ofKind]) => shareRight(ofKind) < KIND_TARGET);
  return [
    ...(shareRight(verdicts) < CATALOG_TARGET ? [`under ${percent(CATALOG_TARGET)} right`] : []),
    ...(weakKinds.length > 0 ? [`under ${percent(KIND_TARGET)}: ${weakKinds.map(([kind]) => kind).join(', ')}`] : []),
    ...(hazards > 0 ? [`${hazards} with a hazard`] : []),
  ];
}

export function causes(verdicts: Verdict[]): string[] {
  const failures = verdicts.flatMap(({ model, kind, faults }) => {
    const texts = faults.map(({ cause, isHazard }) => `${kind}: ${isHazard ? 'HAZARD ' : ''}${cause}`);
    // The outputs of one model differ only in a number at the end of their keys.
    return [...new Set(texts)].map((text) => ({ model, text, same: text.replaceAll(/\d+=/g, '=') }));
  });
  return [...Map.groupBy(failures, ({ same }) => same).values()]
    .toSorted((a, b) => b.length - a.length)
    .map((alike) => `${String(alike.length).padStart(7)}  ${alike[0]!.text}  (${alike[0]!.model})`);
}

export function layout({ name, objects, things }: Model): string[] {
  const described = objects.map(({ _id, type, common, native }) => {
    const access = `${common.read ? 'r' : ''}${common.write ? 'w' : ''}`;
    const range = (common.min ?? common.max) === undefined ? '' : JSON.stringify([common.min, common.max]);
    const facts = type === 'state' ? [common.role, common.type, access, range, common.unit, common.states] : [type];
    const texts = [...facts, common.name, native].map((fact) =>
      typeof fact === 'string' ? fact : JSON.stringify(fact ?? {}),
    );
    const shown = texts.filter((text) => text !== '' && text !== '{}').map((text) => text.slice(0, 100));
    return `  ${_id}  ${shown.join(' ')}`;
  });
  const expected = things.map(({ kind, types, stateIds, commands = [] }) => {
    const sets = commands.map(({ set }) => JSON.stringify(set));
    return `  → ${kind} [${types.join(', ')}] ${stateIds.map((id) => id.split('.').slice(3).join('.')).join(' ')} ${sets.join(' ')}`;
  });
  return [name, ...described, ...expected];
}
