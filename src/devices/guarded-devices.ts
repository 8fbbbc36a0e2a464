import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Entry } from '../catalog/entry.js';
import { type GuardedDevice, type GuardedDeviceMap, KnownDevices } from '../changes/known-devices.js';
import { memoized } from '../common/memoized.js';
import { inEachLanguage, type Wording, wording } from '../i18n/wording.js';
import type { Candidate } from './model/alias-devices.js';
import { correctionsOn, holderOfCorrections } from './model/corrections.js';
import type { Device } from './model/device.js';
import { HomeModel } from './model/home-model.js';
import { orderIn } from './slots/orders.js';
import { statesIn } from './slots/slot.js';

function meaningOf({ slots, polarity }: Device, state: Entry, value: unknown): Wording | undefined {
  const order = orderIn(slots, { entry: state, value: value as ioBroker.StateValue });
  const isUnsure = polarity === 'unknown' && order?.name !== 'power';
  return order && !isUnsure ? order.link.slot.meaning?.(order.value) : undefined;
}

function locks({ type, slots, polarity }: Device, state: Entry, value: unknown): boolean {
  const order = orderIn(slots, { entry: state, value: value as ioBroker.StateValue });
  return type === 'lock' && polarity === 'known' && order?.name === 'lock' && order.value === true;
}

/** Nicknames and groups change neither what it is nor which way it turns. Corrections on a second state could. */
function recastOf({ main, slots }: Device, was: Entry, is: Entry): Wording | undefined {
  const [old, { type, inverted, ignored }] = [correctionsOn([was]), correctionsOn([is])];
  const holder = holderOfCorrections([main, ...statesIn(slots)]);
  const isRival = holder !== undefined && holder.id !== is.id && holderOfCorrections([is]) !== undefined;
  const changes = [
    type !== old.type && wording('correction.type', { type: wording(type ? `type.${type}` : 'correction.automatic') }),
    Boolean(inverted) !== Boolean(old.inverted) && wording('correction.itsDirectionTurnsRound'),
    inverted === false && old.inverted === undefined && wording('correction.itsDirectionConfirmed'),
    inverted === undefined && old.inverted === false && wording('correction.directionUnconfirmed'),
    ignored !== old.ignored && (ignored ? wording('correction.itIsIgnored') : wording('correction.itCountsAgain')),
    isRival && wording('correction.itsCorrectionsReplaced'),
  ].filter((change) => change !== false);
  return changes.length > 0 ? inEachLanguage((say) => changes.map((change) => say(change)).join(', ')) : undefined;
}

/** Tells the gate of every state of a lock, gate or alarm system, and of what writing to it means. */
@Injectable()
export class GuardedDevices implements OnModuleInit {
  private readonly known = new WeakMap<readonly Candidate[], Map<string, GuardedDevice>>();

  constructor(
    private readonly model: HomeModel,
    private readonly devices: KnownDevices,
  ) {}

  onModuleInit(): void {
    const guardedIn = (model: HomeModel) => async (): Promise<GuardedDeviceMap> =>
      memoized(this.known, await model.current(), (candidates) => this.statesOf(candidates));
    this.devices.guarded = guardedIn(this.model);
    this.devices.guardedAfterEdits = (fork, enums): KnownDevices['guarded'] => guardedIn(this.model.fork(fork, enums));
  }

  private statesOf(candidates: readonly Candidate[]): Map<string, GuardedDevice> {
    const byState = new Map<string, GuardedDevice>();
    for (const { device: shown, behind } of candidates.filter(({ device }) => device.guardedIds)) {
      // Once the owner has turned an alias round, the real device no longer knows what its own states mean.
      const isTurned = shown.corrections.inverted === true;
      for (const device of [shown, ...behind]) {
        const guarded: GuardedDevice = {
          name: shown.corrections.name ?? shown.namedBy.name,
          meaningOf: (state, value) =>
            meaningOf(shown, state, value) ?? (isTurned ? undefined : meaningOf(device, state, value)),
          isLockedBy: (state, value) => locks(shown, state, value) || (!isTurned && locks(device, state, value)),
          recastBy: (was, is) => recastOf(device, was, is),
        };
        for (const id of device.guardedIds ?? statesIn(device.slots).map((state) => state.id)) byState.set(id, guarded);
      }
    }
    return byState;
  }
}
