import type { Catalog } from '../catalog/catalog.js';
import { storedIdOf } from '../catalog/entry.js';
import type { StateChange } from '../changes/change.js';
import { attempt, Failure, malformed } from '../common/failure.js';
import { type JsonRecord, textOf } from '../common/json.js';
import { quote } from '../common/text.js';
import { without } from '../control/selection.js';
import { COLOR_SLOTS } from '../devices/capabilities/color.js';
import type { HomeView } from '../devices/home-view.js';
import type { Device } from '../devices/model/device.js';
import { type Order, orderIn } from '../devices/slots/orders.js';
import { copiedIdIn } from '../references/scene-references.js';

/** A member as the scenes adapter stores it. */
export function memberOf({ entry, value }: StateChange): JsonRecord {
  if (value === null) throw malformed(`The scenes adapter skips a null value, so it would never set ${entry.id}.`);
  if (copiedIdIn(value) !== undefined)
    throw malformed(`The scenes adapter would read ${quote(value)} as another state's id.`);
  // A null "off" value makes the scenes adapter leave the state alone when the scene is switched off.
  return { id: entry.id, setIfTrue: value, setIfFalse: null, delay: 0, stopAllDelays: true };
}

/** Changes some members of a stored scene. The others stay as they are, with their delays. */
export class SceneMembers {
  constructor(
    private readonly catalog: Catalog,
    private readonly view: HomeView,
    private readonly stored: JsonRecord[],
  ) {}

  changed(planned: StateChange[], remove: string[]): JsonRecord[] {
    const removed = new Set(remove.flatMap((typed) => this.named(typed)));
    const replacing = (member: JsonRecord): StateChange | undefined =>
      planned.find(({ target }) => target.id === this.storedIdOf(member));
    const kept = this.stored.filter(
      (member) => !removed.has(member) && (replacing(member) ?? !this.isContradicted(member, planned)),
    );
    const updated = kept.map((member) => {
      const change = replacing(member);
      return change
        ? {
            ...member,
            id: change.entry.id,
            setIfTrue: memberOf(change).setIfTrue,
            ...(member.disabled ? { disabled: false } : {}),
          }
        : member;
    });
    return [
      ...updated,
      ...planned.filter((change) => !kept.some((member) => replacing(member) === change)).map(memberOf),
    ];
  }

  private storedIdOf({ id }: JsonRecord): string {
    return storedIdOf(this.catalog.get(textOf(id)) ?? { id: textOf(id) });
  }

  /** A state by its id, even one that is gone, or devices as `except` names them. */
  private named(typed: string): JsonRecord[] {
    const byId = this.stored.filter(({ id }) => id === typed.trim());
    if (byId.length > 0) return byId;
    const deviceOf = ({ id }: JsonRecord): Device | undefined =>
      this.view.owning(textOf(id)) ?? this.view.match(textOf(id))?.devices[0];
    const devices = this.stored.flatMap((member) => deviceOf(member) ?? []);
    const left = attempt(() => without(this.view, devices, [typed]));
    const found =
      left instanceof Failure
        ? []
        : this.stored.filter((member) => devices.includes(deviceOf(member)!) && !left.includes(deviceOf(member)!));
    if (found.length > 0) return found;
    throw new Failure(
      'not_found',
      `${quote(typed)} is not in the scene. Nothing was written.`,
      'Use one of the candidates.',
      {
        candidates: this.stored
          .slice(0, 50)
          .map((member) => ({ id: member.id, device: deviceOf(member) && this.view.nameOf(deviceOf(member)!) })),
      },
    );
  }

  /** A brightness that stayed would light a lamp that is now to be off, and a colour would hide a white. */
  private isContradicted({ id, setIfTrue }: JsonRecord, planned: StateChange[]): boolean {
    const [entry, device] = [this.catalog.get(textOf(id)), this.view.owning(textOf(id))];
    const old = entry && device && orderIn(device.slots, { entry, value: (setIfTrue ?? null) as ioBroker.StateValue });
    if (!old) return false;
    const isOff = ({ name, value }: Order): boolean => (name === 'power' || name === 'brightness') && !value;
    const orders = planned.flatMap((change) => orderIn(device.slots, change) ?? []);
    return orders.some(
      (order) =>
        isOff(order) !== isOff(old) ||
        [order, old].some(({ link }) => link.slot.setsAll ?? link.slot.aims) ||
        [order, old].every(({ name }) => COLOR_SLOTS.includes(name)),
    );
  }
}
