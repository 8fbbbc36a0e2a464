import { Injectable } from '@nestjs/common';
import { ReadGate } from '../../../access/read-gate.js';
import { Catalog } from '../../../catalog/catalog.js';
import { type Entry, membersOf } from '../../../catalog/entry.js';
import { isWithin } from '../../../common/ids.js';
import { isRecord, type JsonRecord, mapValues, textOf, textsOf } from '../../../common/json.js';
import type { Corrections } from '../../../devices/model/corrections.js';
import { type Device, deviceName, isNamedByObject } from '../../../devices/model/device.js';
import { storing } from '../../../devices/organizing/correcting.js';
import { sayIn } from '../../../i18n/wording.js';
import { isDeleted } from '../parties.js';
import type { Replacement } from '../replacement.js';

/** What makes a device the one that people know: its name, the owner's corrections, its rooms and functions. */
@Injectable()
export class Identity {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
  ) {}

  /** The old one makes way, so that a name or a group means only the new. */
  async retire(replacement: Replacement): Promise<void> {
    const { language } = this.catalog;
    const retired = (name: unknown, own: string): string => sayIn(own)('device.replaced', { name: textOf(name) });
    for (const [holder] of this.spokenNames(replacement))
      await replacement.editCommon(holder.id, () => ({ smartName: null }));
    for (const device of replacement.match.couples.keys()) {
      const name = retired(deviceName(device, language), language);
      const { id, name: stored } = device.namedBy;
      if (isNamedByObject(device))
        await replacement.editCommon(id, () => ({ name: isRecord(stored) ? mapValues(stored, retired) : name }));
      await this.correct(replacement, device, {
        ignored: true,
        nicknames: undefined,
        name: isNamedByObject(device) ? undefined : name,
      });
      replacement.edits.add(device.id, `named "${name}", and ignored from now on`);
    }
  }

  async handOver(replacement: Replacement): Promise<void> {
    for (const [holder, heir] of this.spokenNames(replacement)) {
      await replacement.editCommon(heir, () => ({ smartName: holder.extra.smartName }));
      replacement.edits.add(heir, 'takes the name for voice assistants');
    }
    for (const [old, fresh] of replacement.match.couples) {
      const name = deviceName(old, this.catalog.language);
      if (isNamedByObject(fresh))
        await replacement.editCommon(fresh.namedBy.id, () => ({
          name: (isNamedByObject(old) && old.namedBy.name) || name,
        }));
      const { type, ungrouped, nicknames } = old.corrections;
      const carried = Object.entries({
        type,
        ungrouped,
        nicknames,
        name: isNamedByObject(fresh) ? undefined : name,
      }).filter(([, value]) => value !== undefined);
      if (carried.length > 0 || fresh.corrections.ignored)
        await this.correct(replacement, fresh, { ...Object.fromEntries(carried), ignored: undefined });
      replacement.edits.add(fresh.id, `named "${name}"`);
    }
    for (const group of this.readGate.below(replacement.caller, 'enum', 'enum')) await this.regroup(replacement, group);
  }

  private spokenNames({ match, pairs }: Replacement): [holder: Entry, heir: string][] {
    const ofStates = pairs.flatMap(({ was, is }): [Entry, string][] =>
      was ? [[was.point.entry, is.point.entry.id]] : [],
    );
    const ofDevices = [...match.couples].map(([old, fresh]): [Entry, string] => [old.namedBy, fresh.namedBy.id]);
    return [...ofDevices, ...ofStates].filter(([holder, heir]) => holder.extra.smartName && holder.id !== heir);
  }

  private correct(replacement: Replacement, device: Device, changed: Corrections): Promise<void> {
    const [id, { custom }] = storing(device, changed);
    return replacement.editCommon(id, (common) => ({
      custom: { ...(common.custom as JsonRecord), ...(custom as JsonRecord) },
    }));
  }

  private async regroup(replacement: Replacement, group: Entry): Promise<void> {
    const { old, fresh, couples, pairs, renaming } = replacement.match;
    const members = membersOf(group);
    const staying = old.devices.filter((device) => !couples.has(device));
    const heirOf = (id: string): string | undefined =>
      pairs.byId.get(id)?.is.point.entry.id ?? (isDeleted(old) && id === old.id ? fresh.id : undefined);
    const holdsOnlyReplaced = (id: string): boolean =>
      couples.size > 0 && !staying.some(({ main }) => isWithin(main.id, id));
    const leaving = members.filter((id) => renaming.covers(id) && (heirOf(id) ?? holdsOnlyReplaced(id)));
    const joining = leaving.flatMap((id) => heirOf(id) ?? []);
    for (const [was, is] of couples) {
      if ([...was.rooms, ...was.functions].includes(group.id)) {
        if (!joining.some((id) => isWithin(id, is.id))) joining.push(is.id);
      } else if (isWithin(group.id, 'enum.rooms') && was.rooms.length > 0) {
        leaving.push(...members.filter((id) => isWithin(id, is.id) && !joining.includes(id)));
      }
    }
    const joined = [...new Set(joining)].filter((id) => !members.includes(id));
    if (leaving.length + joined.length === 0) return;
    await replacement.editCommon(group.id, (common) => ({
      members: [...textsOf(common.members).filter((id) => !leaving.includes(id)), ...joined],
    }));
    replacement.edits.add(group.id, `${leaving.join(', ') || '–'} → ${joined.join(', ') || '–'}`);
  }
}
