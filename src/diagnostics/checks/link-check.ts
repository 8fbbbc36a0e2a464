import { Injectable } from '@nestjs/common';
import { Access } from '../../access/access.js';
import type { Caller } from '../../access/caller.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import { membersOf } from '../../catalog/entry.js';
import { LIMITS } from '../../common/limits.js';
import { ObjectUsages, type Usage } from '../usages/object-usages.js';
import type { Call, Finding } from './finding.js';

function missingIn({ ids }: Usage): string {
  const more = ids.length - LIMITS.detailsPerUsage;
  return `It names what does not exist: ${ids.slice(0, LIMITS.detailsPerUsage).join(', ')}${more > 0 ? ` and ${more} more` : ''}.`;
}

/** Aliases, scenes and enums that point at nothing. What the caller merely cannot see is not missing. */
@Injectable()
export class LinkCheck {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly usages: ObjectUsages,
  ) {}

  run(caller: Caller): Finding[] {
    this.access.require(caller, 'object.list', 'list objects');
    const isGone = (id: string): boolean => !this.catalog.get(id);
    const scenes = this.usages.scenes(caller, isGone).map((scene): Finding => ({
      severity: 'warning',
      kind: 'dangling_scene_member',
      subject: scene.id,
      message: missingIn(scene),
      advice: 'Replace them with replace_device, or remove them from the scene.',
      calls: [['find_usages', { id: scene.ids[0] }]],
    }));
    const enums = this.usages.enums(caller, isGone).map((group): Finding => ({
      severity: 'info',
      kind: 'dangling_enum_member',
      subject: group.id,
      message: missingIn(group),
      advice: 'Take them out of common.members.',
      calls: [
        ['set_object', { id: group.id, obj: { common: { members: this.present(caller, group.id) } } }],
        ['get_object', { id: group.id }],
      ],
    }));
    return [...this.aliases(caller), ...scenes, ...enums];
  }

  private present(caller: Caller, enumId: string): string[] {
    return membersOf(this.catalog.get(enumId)!).filter((id) => this.readGate.find(caller, id));
  }

  private aliases(caller: Caller): Finding[] {
    return this.readGate.below(caller, 'alias', 'state').flatMap(({ id, alias, writable }): Finding[] => {
      const targets = alias ? [alias.readId, ...(writable ? [alias.writeId] : [])] : [];
      const message = targets.map((target) => this.faultOf(caller, target)).find(Boolean);
      const advice = 'Give it a new target with replace_device, or delete it if nothing uses it.';
      const calls: Call[] = [['find_usages', { id }]];
      return message ? [{ severity: 'warning', kind: 'broken_alias', subject: id, message, advice, calls }] : [];
    });
  }

  private faultOf(caller: Caller, targetId: string): string | undefined {
    if (!targetId) return 'It has no target.';
    if (!this.catalog.get(targetId)) return `Its target ${targetId} does not exist.`;
    const target = this.readGate.find(caller, targetId);
    return target && (target.type !== 'state' || target.alias)
      ? `Its target ${targetId} is not a plain state.`
      : undefined;
  }
}
