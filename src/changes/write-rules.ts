import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Access, forbidden } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Policy } from '../access/policy.js';
import { ReadGate } from '../access/read-gate.js';
import { holdsSecret } from '../access/secrets.js';
import { type Entry, membersOf, toEntry } from '../catalog/entry.js';
import { Enums } from '../catalog/enums.js';
import { Failure } from '../common/failure.js';
import { type JsonRecord, textOf } from '../common/json.js';
import type { FilePath } from '../iobroker/files-db.js';
import { isRewrittenId } from '../objects/object-shape.js';
import { Settings } from '../settings/settings.js';
import { type Change, type ExistingFile, formatPath, type ObjectWrite } from './change.js';
import { codeIn } from './code-policy.js';
import { isScriptSwitch, Reach } from './reach.js';
import { copiedIdsOf, sceneMembersOf } from './scene-members.js';

// Every instance of this adapter, or one could be used to lift the limits of another.
const NEVER_WRITABLE = /^(?:mcp|system\.adapter\.mcp|system\.(?:user|group|certificates|config|credentials))(?:\.|$)/;
const NEVER_DELETABLE = new Set(['host', 'adapter', 'instance']);

function refuse(message: string): Failure {
  return new Failure('protected', message, 'Only the owner can do this, in ioBroker admin. Do not retry.');
}

function checkUnprotected(id: string): void {
  if (NEVER_WRITABLE.test(id)) throw refuse(`${id} can never be changed through MCP.`);
}

/** Such an id can come from an old backup. */
function checkAddressable(id: string): void {
  if (isRewrittenId(id))
    throw refuse(`ioBroker would write to another id, because it does not allow a character in ${id}.`);
}

/** Decides whether a caller may make a change: protected ids, the rule on code, and ioBroker's ACLs. */
@Injectable()
export class WriteRules {
  constructor(
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly policy: Policy,
    private readonly enums: Enums,
    private readonly reach: Reach,
    private readonly settings: Settings,
  ) {}

  /** The tool was let through for its effect, but undo can have any, so the changes themselves are judged too. */
  checkAll(caller: Caller, changes: readonly Change[]): void {
    const configures = changes.some(({ kind }) => !['state', 'state-delete', 'timer', 'log'].includes(kind));
    const [scope, setting] = configures
      ? (['configure', 'allowObjectChange'] as const)
      : (['control', 'allowSetState'] as const);
    if (!caller.scopes.includes(scope)) throw forbidden(caller, `do this without the scope ${scope}`);
    // The setting holds assistants back. The owner's corrections on the console are stored on objects too.
    const isAllowed = this.settings[setting] || (caller.isOwner && configures);
    if (!isAllowed && changes.some(({ kind }) => kind !== 'log')) throw refuse(`The setting ${setting} is off.`);
    for (const change of changes) this.check(caller, change);
  }

  private check(caller: Caller, change: Change): void {
    switch (change.kind) {
      case 'log':
        return this.access.require(caller, 'state.write', 'write to the log');
      case 'timer':
        return change.writes.forEach(({ entry }) => this.checkState(caller, entry));
      case 'state-delete':
        return this.checkState(caller, change.entry);
      case 'state':
        this.checkState(caller, change.entry);
        return checkAddressable(change.target.id);
      case 'object':
        return this.checkObjectWrite(caller, change);
      case 'object-delete':
        return this.checkObjectDelete(caller, change.entry);
      case 'file':
        return this.checkFile(caller, change.path, change.replaces);
      case 'folder':
        return this.checkFile(caller, change.path);
      case 'file-rename':
        for (const file of [change.file, ...change.contents]) this.checkFile(caller, file.path, file);
        return this.checkFile(caller, change.to);
      case 'file-delete':
        checkUnprotected(change.file.path.storage);
        this.checkListed(change.file.path.storage);
        if (this.access.canUseFile(caller, 'file.delete', change.file.acl)) return;
        throw forbidden(caller, `delete ${formatPath(change.file.path)}`);
    }
  }

  checkState(caller: Caller, entry: Entry): void {
    checkUnprotected(entry.alias?.writeId ?? '');
    // The scenes adapter writes with full rights, so running a scene needs the right to write each member.
    for (const reached of this.reach.of(entry)) {
      checkUnprotected(reached.id);
      if (!this.access.canWriteState(caller, reached))
        throw forbidden(caller, reached === entry ? `write ${entry.id}` : `write everything that ${entry.id} sets`);
      this.checkListed(reached.id);
      const script = this.reach.scriptSwitchedBy(reached);
      if (!script) continue;
      this.checkListed(script.id);
      if (!this.access.canChangeObject(caller, script, 'object.write')) throw forbidden(caller, `switch ${script.id}`);
    }
  }

  private checkObjectWrite(caller: Caller, { before, after, generated, restores }: ObjectWrite): void {
    const id = after._id;
    checkUnprotected(id);
    this.checkListed(id);
    checkAddressable(id);
    if (before?.type === 'enum' || after.type === 'enum') this.checkMembership(before, after, restores);
    // Its `native` names the object that the engine enables and disables.
    if (isScriptSwitch(id) && !restores && !isDeepStrictEqual(before?.native, after.native))
      throw refuse(`${id} belongs to the script engine.`);
    if (!before) this.access.require(caller, 'object.create', 'create objects');
    else if (!this.access.canChangeObject(caller, toEntry(id, before), 'object.write'))
      throw forbidden(caller, `change ${id}`);
    if (before && !isDeepStrictEqual(before.acl, after.acl) && !this.access.isAdministrator(caller)) {
      throw forbidden(caller, `change the ACL of ${id}`);
    }
    for (const { entry } of generated?.writes ?? []) this.checkState(caller, entry);
    const code = this.settings.allowScripts || generated || restores ? undefined : codeIn(before, after);
    if (code) {
      throw new Failure(
        'forbidden',
        `${code} is code, and the setting allowScripts is off.`,
        'Only the owner can switch it on; it amounts to shell access. Do not retry.',
      );
    }
    // Where a state has no value, the controller writes its default, and through an alias even if that is not writable.
    const { alias } = toEntry(id, after);
    if (alias?.writeId && ((after.common as JsonRecord | undefined)?.def ?? null) !== null)
      this.checkState(caller, this.readGate.state(caller, alias.writeId));
    if (!restores) this.checkReach(caller, before, after);
  }

  private checkListed(id: string): void {
    if (this.policy.lists('readOnly', id))
      throw new Failure('read_only', `The owner has made ${id} read-only for assistants.`, 'Do not retry.');
    if (this.policy.isHidden(id)) throw refuse('That cannot be changed through MCP.');
  }

  private checkMembership(before: ioBroker.Object | undefined, after: ioBroker.Object, restores?: boolean): void {
    const [was = [], is = []] = [before, after].map((group) => group && membersOf(toEntry(group._id, group)));
    if (this.policy.dependsOn(after._id) && was.some((id) => !is.includes(id)))
      throw refuse(`The owner protects devices through ${after._id}, so none can be taken out of it.`);
    if (!restores && is.some((id) => !was.includes(id) && this.policy.isNarrowedBy(after._id, id)))
      throw refuse(
        `The owner protects a device through its room or function, so no part of it can go into ${after._id}.`,
      );
  }

  /** Other adapters follow aliases and run scenes with full rights, so neither may reach further than its author. */
  private checkReach(caller: Caller, before: ioBroker.Object | undefined, after: ioBroker.Object): void {
    const { alias, writable, extra } = toEntry(after._id, after);
    const earlier = before && toEntry(before._id, before);
    if (alias && !(isDeepStrictEqual(alias, earlier?.alias) && writable === earlier?.writable)) {
      this.readGate.readableState(caller, alias.readId);
      checkUnprotected(alias.writeId);
      if (writable) this.checkState(caller, this.readGate.state(caller, alias.writeId));
    }
    // Enabling a scene arms its schedule and its triggers.
    if (isDeepStrictEqual(before?.native, after.native) && (earlier?.extra.enabled || !extra.enabled)) return;
    for (const member of sceneMembersOf(after)) {
      if (member.enums) this.requireAdministrator(caller, 'give a scene whole rooms or functions as members');
      else this.checkState(caller, this.readGate.state(caller, textOf(member.id)));
      const secret = copiedIdsOf(member).find((id) => holdsSecret(this.readGate.readableState(caller, id)));
      if (secret) throw refuse(`A scene may not copy the secret in ${secret}.`);
    }
  }

  private requireAdministrator(caller: Caller, action: string): void {
    if (!this.access.isAdministrator(caller)) throw forbidden(caller, action);
  }

  private checkObjectDelete(caller: Caller, entry: Entry): void {
    checkUnprotected(entry.id);
    this.checkListed(entry.id);
    if (this.policy.dependsOn(entry.id)) throw refuse(`The owner protects devices through ${entry.id}.`);
    // Deleting an object also takes it out of its rooms, and with them whatever below it was hidden or read-only.
    if (this.enums.assignedTo(entry.id).some(({ id }) => this.policy.dependsOn(id)))
      throw refuse(`The owner protects ${entry.id} through its room or function.`);
    if (NEVER_DELETABLE.has(entry.type))
      throw refuse(`${entry.id} is of type ${entry.type}, which can never be deleted through MCP.`);
    if (entry.extra.dontDelete) throw refuse(`ioBroker marks ${entry.id} as undeletable.`);
    if (!this.access.canChangeObject(caller, entry, 'object.delete')) throw forbidden(caller, `delete ${entry.id}`);
  }

  private checkFile(caller: Caller, path: FilePath, existing?: ExistingFile): void {
    checkUnprotected(path.storage);
    this.checkListed(path.storage);
    if (!existing) this.access.require(caller, 'file.create', 'create files');
    const mayWrite = existing
      ? this.access.canUseFile(caller, 'file.write', existing.acl)
      : this.access.canCreateFile(caller);
    if (!mayWrite) throw forbidden(caller, `write ${formatPath(path)}`);
  }
}
