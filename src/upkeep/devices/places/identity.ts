import { Injectable } from '@nestjs/common';
import { ReadGate } from '../../../access/read-gate.js';
import { Catalog } from '../../../catalog/catalog.js';
import { type Entry, membersOf } from '../../../catalog/entry.js';
import { isWithin } from '../../../common/ids.js';
import { isRecord, type JsonRecord, mapValues, textOf, textsOf } from '../../../common/json.js';
import type { Corrections } from '../../../devices/model/corrections.js';
import { type Device, deviceName } from '../../../devices/model/device.js';
import { storing } from '../../../devices/organizing/correcting.js';
import { sayIn } from '../../../i18n/wording.js';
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
    const { device } = replacement.old;
    for (const [holder] of this.spokenNames(replacement))
      await replacement.editCommon(holder.id, () => ({ smartName: null }));
    if (!device || !replacement.fresh.device) return;
    const retired = (name: unknown, language: string): string =>
      sayIn(language)('device.replaced', { name: textOf(name) });
    const { language } = this.catalog;
    const name = retired(deviceName(device, language), language);
    const hasOwnName = !device.nameSuffix && !device.corrections.name;
    if (hasOwnName)
      await replacement.editCommon(device.namedBy.id, (common) => ({
        name: isRecord(common.name) ? mapValues(common.name, retired) : name,
      }));
    await this.correct(replacement, device, {
      ignored: true,
      nicknames: undefined,
      name: hasOwnName ? undefined : name,
    });
    replacement.edits.add(device.id, `named "${name}", and ignored from now on`);
  }

  async handOver(replacement: Replacement): Promise<void> {
    for (const [holder, heir] of this.spokenNames(replacement)) {
      await replacement.editCommon(heir, () => ({ smartName: holder.extra.smartName }));
      replacement.edits.add(heir, 'takes the name for voice assistants');
    }
    const [old, fresh] = [replacement.old.device, replacement.fresh.device];
    if (old && fresh) {
      const name = deviceName(old, this.catalog.language);
      const sharesItsName = Boolean(fresh.nameSuffix || fresh.corrections.name);
      const isPlain = !old.nameSuffix && !old.corrections.name;
      if (!sharesItsName)
        await replacement.editCommon(fresh.namedBy.id, () => ({ name: (isPlain && old.namedBy.name) || name }));
      const { type, ungrouped, nicknames } = old.corrections;
      const carried = Object.entries({ type, ungrouped, nicknames, name: sharesItsName ? name : undefined }).filter(
        ([, value]) => value !== undefined,
      );
      if (carried.length > 0 || fresh.corrections.ignored)
        await this.correct(replacement, fresh, { ...Object.fromEntries(carried), ignored: undefined });
      replacement.edits.add(fresh.id, `named "${name}"`);
    }
    for (const group of this.readGate.below(replacement.caller, 'enum', 'enum')) await this.regroup(replacement, group);
  }

  private spokenNames({ old, fresh, pairing }: Replacement): [holder: Entry, heir: string][] {
    const ofStates = pairing.all.flatMap(({ was, is }): [Entry, string][] =>
      was ? [[was.point.entry, is.point.entry.id]] : [],
    );
    const ofDevice: [Entry, string][] =
      old.device && fresh.device ? [[old.device.namedBy, fresh.device.namedBy.id]] : [];
    return [...ofDevice, ...ofStates].filter(([holder, heir]) => holder.extra.smartName && holder.id !== heir);
  }

  private correct(replacement: Replacement, device: Device, changed: Corrections): Promise<void> {
    const [id, { custom }] = storing(device, changed);
    return replacement.editCommon(id, (common) => ({
      custom: { ...(common.custom as JsonRecord), ...(custom as JsonRecord) },
    }));
  }

  private async regroup(replacement: Replacement, group: Entry): Promise<void> {
    const { old, fresh, renaming, pairing } = replacement;
    const members = membersOf(group);
    const isWhole = !old.state && fresh.device !== undefined;
    const leaving = members.filter((id) => renaming.covers(id) && (isWhole || pairing.of(id)));
    const joining = leaving.flatMap((id) => {
      const isState = this.catalog.get(id)?.type === 'state' || (id !== old.id && !this.catalog.get(id));
      return isState ? (pairing.of(id)?.is.point.entry.id ?? []) : fresh.id;
    });
    // It may have been in the group through a housing or a folder, which stays.
    const wasIn = isWhole && [...(old.device?.rooms ?? []), ...(old.device?.functions ?? [])].includes(group.id);
    if (wasIn && joining.length === 0) joining.push(fresh.id);
    const isOtherRoom =
      isWhole && isWithin(group.id, 'enum.rooms') && joining.length === 0 && Boolean(old.device?.rooms.length);
    if (isOtherRoom) leaving.push(...members.filter((id) => isWithin(id, fresh.id)));
    const joined = [...new Set(joining)].filter((id) => !members.includes(id));
    if (leaving.length + joined.length === 0) return;
    await replacement.editCommon(group.id, (common) => ({
      members: [...textsOf(common.members).filter((id) => !leaving.includes(id)), ...joined],
    }));
    replacement.edits.add(group.id, `${leaving.join(', ') || '–'} → ${joined.join(', ') || '–'}`);
  }
}
