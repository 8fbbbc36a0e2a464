import { toEntry } from '../src/catalog/entry.js';
import { valueForTarget, valueThrough } from '../src/catalog/values/alias.js';
import { judge } from './judge.js';
import type { Model, Thing, Values, Write } from './model.js';
import { loadProduct } from './product.js';

/** By ioBroker's convention: the roles that show a value, and whether their true is its false. */
const CONVENTION: Record<string, [role: RegExp, isInverted?: boolean]> = {
  power: [/^(?:switch(?:\.light|\.power)?|sensor\.(?:light|switch))$/],
  brightness: [/^(?:level|value)\.dimmer$/],
  position: [/^(?:level|value)\.blind$/],
  open: [/^sensor\.(?:window|door|contact)$/],
  locked: [/^(?:switch\.lock|state)$/, true],
  motion: [/^sensor\.motion$/],
  alarm: [/^sensor\.alarm\./],
};

export interface AliasVerdict {
  model: string;
  kind: string;
  isMade: boolean;
  checks: number;
  faults: string[];
}

function judgeThing(model: Model, thing: Thing, states: Map<string, object>) {
  const aliases = [...states].map(([name, common]) => toEntry(`alias.0.a.${name}`, { type: 'state', common }));
  const targetOf = (id: string) =>
    toEntry(
      id,
      model.objects.find(({ _id }) => _id === id)!,
    );
  const showing = (name: string) => aliases.filter(({ role }) => CONVENTION[name]?.[0].test(role));
  const conventional = (name: string, value: unknown) => (CONVENTION[name]![1] ? !value : value);
  const readings = (thing.readings ?? []).flatMap(({ given, values }) =>
    Object.entries(values).flatMap(([name, value]) => {
      const all = showing(name);
      const alias = all.find(({ writable }) => !writable) ?? all[0];
      // A lamp that is off keeps its level, and no alias of one state can say 0 for it.
      if (!alias || !(alias.alias!.readId in given) || (name === 'brightness' && value === 0)) return [];
      const shown = valueThrough(alias, targetOf(alias.alias!.readId), given[alias.alias!.readId]!);
      const isRight =
        typeof value === 'number' ? Math.abs(Number(shown) - value) <= 1 : shown === conventional(name, value);
      return [isRight ? '' : `${name} ${value} shows as ${shown} for ${JSON.stringify(given)}`];
    }),
  );
  const commands = (thing.commands ?? []).flatMap(({ set, isDoneBy }) => {
    const [[name, value], other] = Object.entries(set) as [[string, string | number | boolean], unknown?];
    const alias = showing(name).find(({ writable }) => writable);
    if (other || !alias || typeof value === 'string') return [];
    const writeOf = (one: typeof alias, own: unknown): Write => [
      one.alias!.writeId,
      valueForTarget(one, targetOf(one.alias!.writeId), own as never) as Values[string],
    ];
    const write = writeOf(alias, conventional(name, value));
    // Switching on is the caller's own step, as it is for Alexa.
    const power = name === 'brightness' && showing('power').find(({ writable }) => writable);
    const ways = [
      [write],
      ...(power
        ? [
            [writeOf(power, value !== 0), write],
            [write, writeOf(power, value !== 0)],
          ]
        : []),
    ];
    return [ways.some(isDoneBy) ? '' : `${JSON.stringify(set)} writes ${JSON.stringify(write)}`];
  });
  return [...readings, ...commands];
}

/** The alias stands in for the device from then on, so this server must be as right through it as it was without. */
async function newFaults(model: Model, thing: Thing, states: Map<string, object>) {
  const alias = [
    { _id: 'alias.0.a', type: 'channel', common: { name: 'Mine' } },
    ...[...states].map(([name, common]) => ({ _id: `alias.0.a.${name}`, type: 'state', common: { ...common } })),
  ];
  const faultsWith = async (objects: Model['objects']) =>
    (await judge([{ ...model, objects, things: [thing] }])).flatMap(({ faults }) => faults);
  const after = await faultsWith([...model.objects, ...alias]);
  return after.length > 0 && (await faultsWith(model.objects)).length === 0 ? JSON.stringify(after[0]) : '';
}

/** Makes an alias of each thing, and holds what it shows and writes against what the catalog says. */
export async function judgeAliases(models: Model[]): Promise<AliasVerdict[]> {
  const verdicts: AliasVerdict[] = [];
  for (const model of models) {
    const product = await loadProduct(model.objects);
    for (const thing of model.things.filter(({ types }) => types.length > 0)) {
      const device = product.devices.find(
        ({ type, stateIds }) => thing.types.includes(type) && stateIds.some((id) => thing.stateIds.includes(id)),
      );
      if (!device) continue;
      const states = product.aliasStates(device.id, model.states ?? {});
      const results = states ? [...judgeThing(model, thing, states), await newFaults(model, thing, states)] : [];
      verdicts.push({
        model: model.name,
        kind: thing.kind,
        isMade: states !== undefined,
        checks: results.length,
        faults: results.filter(Boolean),
      });
    }
  }
  return verdicts;
}
