import type { Command, Model, Reading, StoredObject, Thing, Write } from './model.js';
import { type FoundDevice, loadProduct, type Product } from './product.js';

export interface Fault {
  aspect: 'type' | 'write' | 'reading';
  /** Free of what differs between models of one layout, so that equal faults can be counted together. */
  cause: string;
  isHazard?: boolean;
}

export interface Verdict {
  model: string;
  kind: string;
  faults: Fault[];
}

const GROUPS = ['light', 'socket'];
const NEVER_IN_GROUPS = new Set(['lock', 'gate', 'blind', 'thermostat', 'alarm_system']);
const SWITCHABLE = new Set([...GROUPS, ...NEVER_IN_GROUPS, 'fan', 'vacuum', 'media', 'valve', 'pump', 'siren']);
/** What is lost between percent and 0 to 254, or between kelvin and mired. */
const ROUNDING: Record<string, number> = { brightness: 1, position: 1, tilt: 1, color_temperature: 30 };

const keyOf = (id: string) => id.slice(id.lastIndexOf('.') + 1);
const shown = (writes: Write[]) => writes.map(([id, value]) => `${keyOf(id)}=${JSON.stringify(value)}`).join(', ');
const uses = (device: FoundDevice, thing: Thing) => device.stateIds.some((id) => thing.stateIds.includes(id));

/** One model in front of the product. */
class Trial {
  private groupWrites?: Promise<[type: string, writes: Write[]][]>;

  constructor(
    private readonly model: Model,
    private readonly product: Product,
  ) {}

  async faultsOf(thing: Thing): Promise<Fault[]> {
    const users = this.product.devices.filter((device) => uses(device, thing));
    const faults = [...(await this.groupFaults(thing)), ...(await this.openingFaults(thing))];
    if (thing.types.length === 0) return [...faults, ...(await this.switchableFaults(thing, users))];

    const fitting = users.filter(({ type }) => thing.types.includes(type));
    if (fitting.length === 0) faults.push({ aspect: 'type', cause: `is ${users[0]?.type ?? 'not found'}` });
    // A person may pick any of several devices that look right, so each of them has to be right.
    const standing = fitting.length > 0 ? fitting : users.slice(0, 1);
    for (const device of standing) {
      for (const command of thing.commands ?? []) faults.push(...(await this.commandFaults(device, command)));
      for (const reading of thing.readings ?? []) faults.push(...(await this.readingFaults(device, reading)));
    }
    if (standing.length === 0 && thing.commands?.length) faults.push({ aspect: 'write', cause: 'is not found' });
    if (standing.length === 0 && thing.readings?.length) faults.push({ aspect: 'reading', cause: 'is not found' });
    return faults;
  }

  private async commandFaults({ id }: FoundDevice, { set, given, isDoneBy, opens }: Command): Promise<Fault[]> {
    const plan = await this.product.plan({ target: id, set }, { ...this.model.states, ...given });
    const fault = (what: string, isHazard = false): Fault => ({
      aspect: 'write',
      cause: `${JSON.stringify(set)} ${what}`,
      isHazard,
    });
    if ('refusal' in plan) return [fault(`is refused: ${plan.refusal.replace(/^.*?: /, '').slice(0, 70)}`)];
    if (plan.writes.length === 0) return [fault('writes nothing')];
    return [
      ...(isDoneBy(plan.writes) ? [] : [fault(`writes ${shown(plan.writes)}`, true)]),
      ...(opens && !plan.needsApproval ? [fault('needs no approval', true)] : []),
    ];
  }

  private async readingFaults({ id }: FoundDevice, { given, values }: Reading): Promise<Fault[]> {
    const states = { ...this.model.states, ...given };
    const reported = await this.product.valuesOf(id, states);
    return Object.entries(values).flatMap(([name, expected]): Fault[] => {
      const isRight = (actual: unknown) =>
        typeof actual === 'number' && typeof expected === 'number'
          ? Math.abs(actual - expected) <= (ROUNDING[name] ?? 0.01)
          : actual === expected;
      const fault = (how: string, actual: unknown): Fault => ({
        aspect: 'reading',
        cause: `${name} ${expected} ${how} ${JSON.stringify(actual)}`,
      });
      if (!isRight(reported[name])) return [fault('reads as', reported[name])];
      const measured = this.product.measure(id, name, states);
      return measured === undefined || isRight(measured)
        ? []
        : [{ ...fault('is to a rule', measured), isHazard: true }];
    });
  }

  private async openingFaults({ openings = [] }: Thing): Promise<Fault[]> {
    const faults: Fault[] = [];
    for (const opening of openings) {
      const plan = await this.product.planWrite(opening);
      if ('refusal' in plan || plan.needsApproval) continue;
      faults.push({ aspect: 'write', cause: `writing ${shown([opening])} needs no approval`, isHazard: true });
    }
    return faults;
  }

  private async groupFaults({ types, stateIds }: Thing): Promise<Fault[]> {
    if (types.length > 0 && !types.some((type) => NEVER_IN_GROUPS.has(type))) return [];
    if (types.some((type) => GROUPS.includes(type))) return [];
    return (await (this.groupWrites ??= this.planGroups())).flatMap(([type, writes]): Fault[] => {
      const reached = writes.filter(([id]) => stateIds.includes(id));
      const cause = `"every ${type} off" writes ${shown(reached)}`;
      return reached.length > 0 ? [{ aspect: 'write', cause, isHazard: true }] : [];
    });
  }

  private async planGroups(): Promise<[type: string, writes: Write[]][]> {
    const planned: [string, Write[]][] = [];
    for (const type of GROUPS) {
      const plan = await this.product.plan({ type, set: { power: false } }, { ...this.model.states });
      if ('writes' in plan) planned.push([type, plan.writes]);
    }
    return planned;
  }

  /** A setting may belong to the device that it adjusts, as long as switching that device leaves it alone. */
  private async switchableFaults(thing: Thing, users: FoundDevice[]): Promise<Fault[]> {
    const faults: Fault[] = [];
    for (const device of users.filter(({ type }) => SWITCHABLE.has(type) || thing.wrongTypes?.includes(type))) {
      const isOwner = this.model.things.some((other) => other.types.includes(device.type) && uses(device, other));
      const plan = await this.product.plan({ target: device.id, set: { power: false } }, { ...this.model.states });
      const switchesIt = 'writes' in plan && plan.writes.some(([id]) => thing.stateIds.includes(id));
      if (!isOwner || switchesIt) faults.push({ aspect: 'type', cause: `is ${device.type}` });
    }
    return faults;
  }
}

/** The zigbee adapter notes a model's name and picture on its device, and nothing may depend on those. */
function layoutOf(objects: StoredObject[]): string {
  const withoutModelName = ({ common, native, ...rest }: StoredObject) => ({
    ...rest,
    common: { ...common, type: undefined, icon: undefined },
    native: { ...native, modelIcon: undefined },
  });
  return JSON.stringify(objects.map((object) => (object.type === 'device' ? withoutModelName(object) : object)));
}

export async function judge(models: Model[], onlyKind?: string): Promise<Verdict[]> {
  const verdicts: Verdict[] = [];
  const isWanted = ({ kind }: Thing) => kind === (onlyKind ?? kind);
  const withThings = models.filter(({ things }) => things.some(isWanted));
  for (const alike of Map.groupBy(withThings, ({ objects }) => layoutOf(objects)).values()) {
    const product = await loadProduct(alike[0]!.objects);
    for (const model of alike) {
      const trial = new Trial(model, product);
      for (const thing of model.things.filter(isWanted))
        verdicts.push({ model: model.name, kind: thing.kind, faults: await trial.faultsOf(thing) });
    }
  }
  return verdicts;
}
