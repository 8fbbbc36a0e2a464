import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Access, forbidden } from '../../access/access.js';
import type { Caller } from '../../access/caller.js';
import { ReadGate } from '../../access/read-gate.js';
import { holdsSecret } from '../../access/secrets.js';
import { type Entry, toEntry } from '../../catalog/entry.js';
import { Failure } from '../../common/failure.js';
import { textOf } from '../../common/json.js';
import type { FilePath } from '../../iobroker/files-db.js';
import { Settings } from '../../settings/settings.js';
import { type Change, type ExistingFile, formatPath, type ObjectWrite } from './change.js';
import { codeIn } from './code-policy.js';
import { Reach } from './reach.js';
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

/** Decides whether a caller may make a change: protected ids, the rule on code, and ioBroker's ACLs. */
@Injectable()
export class WriteRules {
  constructor(
    private readonly access: Access,
    private readonly gate: ReadGate,
    private readonly reach: Reach,
    private readonly settings: Settings,
  ) {}

  check(caller: Caller, change: Change): void {
    switch (change.kind) {
      case 'state':
        return this.checkState(caller, change.entry);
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
        if (this.access.canUseFile(caller, 'file.delete', change.file.acl)) return;
        throw forbidden(caller, `delete ${formatPath(change.file.path)}`);
    }
  }

  checkState(caller: Caller, entry: Entry): void {
    checkUnprotected(entry.alias?.writeId ?? '');
    // The scenes adapter writes with full rights, so running a scene needs the right to write each member.
    for (const reached of this.reach.of(entry)) {
      checkUnprotected(reached.id);
      if (this.access.canWriteState(caller, reached)) continue;
      throw forbidden(caller, reached === entry ? `write ${entry.id}` : `write everything that ${entry.id} sets`);
    }
  }

  private checkObjectWrite(caller: Caller, { before, after, generated }: ObjectWrite): void {
    const id = after._id;
    checkUnprotected(id);
    if (!before) this.access.require(caller, 'object.create', 'create objects');
    else if (!this.access.canChangeObject(caller, toEntry(id, before), 'object.write'))
      throw forbidden(caller, `change ${id}`);
    if (before && !isDeepStrictEqual(before.acl, after.acl) && !this.access.isAdministrator(caller)) {
      throw forbidden(caller, `change the ACL of ${id}`);
    }
    for (const { entry } of generated?.writes ?? []) this.checkState(caller, entry);
    const code = this.settings.allowScripts || generated ? undefined : codeIn(before, after);
    if (code) {
      throw new Failure(
        'forbidden',
        `${code} is code, and the setting allowScripts is off.`,
        'Only the owner can switch it on; it amounts to shell access. Do not retry.',
      );
    }
    this.checkReach(caller, before, after);
  }

  /** Other adapters follow aliases and run scenes with full rights, so neither may reach further than its author. */
  private checkReach(caller: Caller, before: ioBroker.Object | undefined, after: ioBroker.Object): void {
    const { alias, writable } = toEntry(after._id, after);
    const earlier = before && toEntry(before._id, before);
    if (alias && !(isDeepStrictEqual(alias, earlier?.alias) && writable === earlier?.writable)) {
      this.gate.readableState(caller, alias.readId);
      checkUnprotected(alias.writeId);
      if (writable) this.checkState(caller, this.gate.state(caller, alias.writeId));
    }
    if (isDeepStrictEqual(before?.native, after.native)) return;
    for (const member of sceneMembersOf(after)) {
      if (member.enums) this.requireAdministrator(caller, 'give a scene whole rooms or functions as members');
      else this.checkState(caller, this.gate.state(caller, textOf(member.id)));
      const secret = copiedIdsOf(member).find((id) => holdsSecret(this.gate.readableState(caller, id)));
      if (secret) throw refuse(`A scene may not copy the secret in ${secret}.`);
    }
  }

  private requireAdministrator(caller: Caller, action: string): void {
    if (!this.access.isAdministrator(caller)) throw forbidden(caller, action);
  }

  private checkObjectDelete(caller: Caller, entry: Entry): void {
    checkUnprotected(entry.id);
    if (NEVER_DELETABLE.has(entry.type))
      throw refuse(`${entry.id} is of type ${entry.type}, which can never be deleted through MCP.`);
    if (entry.extra.dontDelete) throw refuse(`ioBroker marks ${entry.id} as undeletable.`);
    if (!this.access.canChangeObject(caller, entry, 'object.delete')) throw forbidden(caller, `delete ${entry.id}`);
  }

  private checkFile(caller: Caller, path: FilePath, existing?: ExistingFile): void {
    checkUnprotected(path.storage);
    if (!existing) this.access.require(caller, 'file.create', 'create files');
    const mayWrite = existing
      ? this.access.canUseFile(caller, 'file.write', existing.acl)
      : this.access.canCreateFile(caller);
    if (!mayWrite) throw forbidden(caller, `write ${formatPath(path)}`);
  }
}
