import 'reflect-metadata';
import { Subject } from 'rxjs';
import type { Caller } from '../src/access/caller.js';
import { Catalog } from '../src/catalog/catalog.js';
import type { Entry } from '../src/catalog/entry.js';
import { Enums } from '../src/catalog/enums.js';
import { valueThrough } from '../src/catalog/values/alias.js';
import { attempt, Failure } from '../src/common/failure.js';
import { fold } from '../src/common/text.js';
import { DevicePlanner, type DeviceRequest } from '../src/control/device-planner.js';
import { GuardedDevices } from '../src/devices/guarded-devices.js';
import { Home } from '../src/devices/home.js';
import { HomeModel } from '../src/devices/model/home-model.js';
import { StatusReader } from '../src/devices/status/status-reader.js';
import { statesIn } from '../src/devices/slots/slot.js';
import type { StateChange } from '../src/changes/change.js';
import { impactOf } from '../src/changes/effect.js';
import { Foresight } from '../src/changes/foresight.js';
import { Guard } from '../src/changes/guard.js';
import { KnownDevices } from '../src/changes/known-devices.js';
import { References } from '../src/references/references.js';
import { createValues } from '../src/rule-engine/values.js';
import { measureOf } from '../src/rules/planning/measures.js';
import { StatePlanner } from '../src/states/state-planner.js';
import { aliasLayoutOf } from '../src/upkeep/devices/alias-layout.js';
import type { Command, StoredObject, Values, Write } from './model.js';

export interface FoundDevice {
  id: string;
  type: string;
  /** Every state that it reads or writes. */
  stateIds: string[];
}

export type Plan = { writes: Write[]; needsApproval: boolean } | { refusal: string };

/** What this server makes of some objects. `given` holds the states' acknowledged values. */
export interface Product {
  devices: FoundDevice[];
  valuesOf(deviceId: string, given: Values): Promise<Record<string, unknown>>;
  /** One of those values, as a rule's script reads it. Undefined where rules cannot use it. */
  measure(deviceId: string, name: string, given: Values): unknown;
  plan(request: ({ target: string } | { type: string }) & Pick<Command, 'set'>, given: Values): Promise<Plan>;
  planWrite(write: Write): Promise<Plan>;
  /** The `common` of each state that `create_alias` makes. Undefined where it refuses. */
  aliasStates(deviceId: string, given: Values): Map<string, object> | undefined;
}

const caller = {} as Caller;

/** The real services, with stand-ins for the databases and for a caller who has every right. */
export async function loadProduct(objects: StoredObject[]): Promise<Product> {
  let values: Values = {};
  const readKnown = async (_: Caller, entries: Entry[]) =>
    new Map(
      entries.flatMap((entry) => {
        const source = catalog.get(entry.alias?.readId ?? entry.id)!;
        return source.id in values
          ? [[entry.id, { val: valueThrough(entry, source, values[source.id]!), ack: true, ts: 1, lc: 1 }] as const]
          : [];
      }),
    );
  const access = { listable: () => () => true, canReadState: () => true, seesEverything: () => true };

  const catalog = new Catalog({ changes: new Subject(), followAll: async () => objects } as never, console as never);
  catalog.onModuleInit();
  const enums = new Enums(catalog);
  const model = new HomeModel(catalog, enums);
  const home = new Home(model, catalog, enums, access as never, { presentAmong: async () => () => true } as never);
  const statuses = new StatusReader(catalog, { readKnown } as never, { aliveAmong: async () => new Set() } as never);
  const readGate = { state: (_: Caller, id: string) => catalog.get(id) };
  const states = new StatePlanner(
    catalog,
    readGate as never,
    { checkRights() {} } as never,
    { checkCommand() {} } as never,
  );
  const planner = new DevicePlanner(home, statuses, states);
  const known = Object.assign(new KnownDevices(), {
    reportersOf: () => [],
    nameOf: () => undefined,
    valueInWords: () => '',
  });
  new GuardedDevices(model, known).onModuleInit();
  const foresight = new Foresight(
    catalog,
    new References(catalog),
    { lists: () => false, isHidden: () => false } as never,
    known,
    {} as never,
  );
  const needsApproval = async (changes: StateChange[]) => {
    const { impacts, protection } = await foresight.of(changes.map((change) => impactOf(change)));
    return new Guard(protection, known).questionsOn(impacts).length > 0;
  };
  const { devices } = await home.viewFor(caller);

  const planOf = async (changes: StateChange[]): Promise<Plan> => ({
    writes: changes.map(({ target, write }) => [target.id, write.val ?? null]),
    needsApproval: await needsApproval(changes),
  });

  return {
    devices: devices.map(({ id, type, main, slots }) => ({
      id,
      type,
      stateIds: [main, ...statesIn(slots)].flatMap(({ id: own, alias }) =>
        alias ? [alias.readId, alias.writeId] : own,
      ),
    })),
    async valuesOf(deviceId, given) {
      values = given;
      const [status] = await statuses.read(
        caller,
        devices.filter(({ id }) => id === deviceId),
      );
      return status!.values();
    },
    measure(deviceId, name, given) {
      const source = measureOf(
        devices.find(({ id }) => id === deviceId)!,
        name,
      );
      const shown = (entry: Entry, target = catalog.get(entry.alias?.readId ?? entry.id)!) =>
        target.id in given ? valueThrough(entry, target, given[target.id]!) : null;
      const reported = new Map(source?.inputs.map(({ read }) => [read, { val: shown(catalog.get(read)!), ts: 1 }]));
      return source && createValues(reported, 'en', { fold }).of(source);
    },
    async plan(request, given) {
      values = given;
      try {
        const { plans } = await planner.plan(caller, request as DeviceRequest);
        return await planOf(plans.flatMap(({ writes }) => (writes instanceof Failure ? [] : writes)));
      } catch (error) {
        if (error instanceof Failure) return { refusal: error.message };
        throw error;
      }
    },
    aliasStates(deviceId, given) {
      const samples = new Map(Object.entries(given).map(([id, val]) => [id, { val } as ioBroker.State]));
      const device = devices.find(({ id }) => id === deviceId)!;
      return device.polarity === 'unknown' ? undefined : aliasLayoutOf(device, samples)?.states;
    },
    async planWrite([id, value]) {
      const change = attempt(() => states.plan(caller, { id, value }));
      return change instanceof Failure ? { refusal: change.message } : planOf([change]);
    },
  };
}
