import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { Guard, type GuardedDevice } from '../installation/gate/guard.js';
import type { Wording } from '../journal/approvals.js';
import type { Candidate } from './model/alias-devices.js';
import type { Device } from './model/device.js';
import { HomeModel } from './model/home-model.js';
import { isOpen } from './scale.js';

function meaningOf({ slots }: Device, state: Entry, value: unknown): Wording | undefined {
  const opens = isOpen(state, value as ioBroker.StateValue);
  if (state.id === slots.lock?.id) return opens ? { en: 'unlock', de: 'entriegeln' } : { en: 'lock', de: 'verriegeln' };
  if (state.id === slots.gate?.id || state.id === slots.open?.id)
    return opens ? { en: 'open', de: 'öffnen' } : { en: 'close', de: 'schließen' };
  return undefined;
}

/** Tells the guard of every state of a lock or gate, since its latch or its relay has no telling role of its own. */
@Injectable()
export class GuardedDevices implements OnModuleInit {
  private readonly known = new WeakMap<readonly Candidate[], Map<string, GuardedDevice>>();

  constructor(
    private readonly catalog: Catalog,
    private readonly model: HomeModel,
    private readonly guard: Guard,
  ) {}

  onModuleInit(): void {
    this.guard.learnFrom(async () => {
      const candidates = await this.model.current();
      const byState = this.known.get(candidates) ?? this.statesOf(candidates);
      this.known.set(candidates, byState);
      return byState;
    });
  }

  private statesOf(candidates: readonly Candidate[]): Map<string, GuardedDevice> {
    const isGuarded = ({ type, nameText }: Device): boolean =>
      type === 'lock' ||
      type === 'gate' ||
      (type === 'blind' && /garagentor|rolltor|garage door|\bgate\b/.test(nameText));
    const devices = candidates.map(({ device, behind }) => [device, ...behind]).filter((same) => same.some(isGuarded));
    return new Map(
      devices.flatMap(([shown, ...behind]) =>
        [...behind, shown!].flatMap((device) => {
          const guarded = {
            name: shown!.namedBy.name,
            meaningOf: (state: Entry, value: unknown): Wording | undefined => meaningOf(device, state, value),
          };
          return [...Object.values(device.slots), ...this.catalog.below(device.id)].map(
            ({ id }) => [id, guarded] as const,
          );
        }),
      ),
    );
  }
}
