import { Injectable } from '@nestjs/common';
import { Access, forbidden } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Policy } from '../access/policy.js';
import { ReadGate } from '../access/read-gate.js';
import { holdsSecret } from '../access/secrets.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { Enums } from '../catalog/enums.js';
import { isRuleMemory } from '../catalog/special-states.js';
import { Failure, ownerOnly } from '../common/failure.js';
import { isRewrittenId } from '../common/ids.js';
import { formatPath } from '../iobroker/files-db.js';
import { OwnInstance } from '../iobroker/own-instance.js';
import type { Use } from '../references/reference.js';
import { isGlobalScript } from '../references/script-references.js';
import { Settings } from '../settings/settings.js';
import type { Effect, ObjectEffect, StateEffect } from './effect.js';

// Every instance of this adapter, or one could be used to lift the limits of another.
const NEVER_WRITABLE = /^(?:mcp|system\.adapter\.mcp|system\.(?:user|group|certificates|config|credentials))(?:\.|$)/;
// They say who may get a message, and who gets an answer.
const TELEGRAM_USERS = /^telegram\.\d+\.communicate\.(?:users|requestChatId)$/;
const NEVER_DELETABLE = new Set(['host', 'adapter', 'instance']);
const SETTING_OF = { control: 'allowSetState', configure: 'allowObjectChange', upkeep: 'allowUpkeep' } as const;

function checkUnprotected(id: string): void {
  if (NEVER_WRITABLE.test(id) || TELEGRAM_USERS.test(id) || isRuleMemory(id))
    throw ownerOnly(`${id} can never be changed through MCP.`);
}

/** Such an id can come from an old backup. */
function checkAddressable(id: string): void {
  if (isRewrittenId(id))
    throw ownerOnly(`ioBroker would write to another id, because it does not allow a character in ${id}.`);
}

/** The one place that says whether a caller may have an effect, whichever tool or detour leads to it. */
@Injectable()
export class Judge {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly policy: Policy,
    private readonly enums: Enums,
    private readonly instance: OwnInstance,
    private readonly settings: Settings,
  ) {}

  checkStopSwitch(caller: Caller, effects: Effect[]): void {
    // The owner who has stopped an assistant must still be able to cancel its timers.
    if (
      !this.instance.switches.value.readOnly ||
      (caller.isOwner && effects.every((effect) => effect.kind === 'timer' && effect.isCancelled))
    )
      return;
    throw new Failure(
      'read_only',
      `All changes are stopped: ${this.instance.thrown('readOnly')[0]} is true.`,
      'Only the owner can switch it back. Do not retry.',
    );
  }

  /** The caller's scopes, and the owner's settings. */
  checkGrants(caller: Caller, effects: Effect[]): void {
    for (const effect of effects) {
      const scope = this.scopeOf(effect);
      if (!scope) continue;
      if (!caller.scopes.includes(scope))
        throw forbidden(caller, `do this without the scope ${scope}`, this.detourOf(effect));
      // The setting holds assistants back. The owner's corrections on the console are stored on objects too.
      const isExempt = effect.kind === 'log' || (caller.isOwner && scope === 'configure');
      if (!this.settings[SETTING_OF[scope]] && !isExempt)
        throw ownerOnly(`The setting ${SETTING_OF[scope]} is off.${this.detourOf(effect)}`);
    }
  }

  /** Protected ids, the owner's lists, the rule on code, and ioBroker's ACLs. */
  checkRights(caller: Caller, effects: Effect[]): void {
    for (const effect of effects) {
      if (effect.kind === 'write') this.checkWrite(caller, effect, effect === effects[0]);
      if (effect.kind === 'object') this.checkObject(caller, effect);
      if (effect.kind === 'name') this.checkNamed(caller, effect.id, effect.use);
      if (effect.kind === 'file') this.checkFile(caller, effect);
      if (effect.kind === 'message') this.checkMessage(caller, effect);
      if (effect.kind === 'upkeep') this.checkUpkeep(caller, effect.instances);
      if (effect.kind === 'reconfigure' && this.settings.allowUpkeep) this.checkUpkeep(caller, []);
      if (effect.kind === 'log') this.access.require(caller, 'state.write', 'write to the log');
      if (effect.kind === 'administer' && !this.access.isAdministrator(caller)) throw forbidden(caller, effect.what);
      if (effect.kind === 'uncover')
        throw ownerOnly(
          `The owner protects ${this.shown(effect.id) ?? 'a device'} through its room, function or alias, and this would end that.`,
        );
      if (effect.kind === 'code' && !this.settings.allowScripts)
        throw new Failure(
          'forbidden',
          `${effect.what} is code, and the setting allowScripts is off.`,
          'Only the owner can switch it on; it amounts to shell access. Do not retry.',
        );
    }
  }

  /** The first value of a state that is being created belongs to creating it. */
  private scopeOf(effect: Effect): keyof typeof SETTING_OF | undefined {
    if (effect.kind === 'upkeep' || (effect.kind === 'object' && effect.isUpkeep)) return 'upkeep';
    if (effect.kind === 'reconfigure') return this.settings.allowUpkeep ? 'upkeep' : undefined;
    if (effect.kind === 'write')
      return ['made', 'restored'].includes(effect.degree) && this.catalog.get(effect.state.id) ? 'control' : undefined;
    if (['timer', 'log', 'message'].includes(effect.kind)) return 'control';
    return effect.kind === 'object' || effect.kind === 'file' ? 'configure' : undefined;
  }

  private shown(id: string): string | undefined {
    return this.policy.isHidden(id) ? undefined : id;
  }

  /** How the change gets there, for one who did not ask for that. */
  private detourOf(effect: Effect): string {
    if (effect.kind !== 'write' && effect.kind !== 'object') return '';
    const [id, through] = [effect.kind === 'write' ? effect.state.id : effect.entry.id, effect.through?.id];
    return through && this.shown(through) && this.shown(id) ? ` This reaches ${id} through ${through}.` : '';
  }

  /** Other adapters follow aliases and run scenes and scripts with full rights, so the caller must have them all. */
  private checkWrite(caller: Caller, effect: StateEffect, isAddressed: boolean): void {
    const { state, degree, through } = effect;
    if (degree === 'restored' || (degree === 'named' && through?.type === 'script')) return;
    checkUnprotected(state.id);
    if (degree === 'named') return;
    if (!this.access.canWriteState(caller, state)) {
      const isKnown = isAddressed || this.readGate.find(caller, state.id);
      throw forbidden(
        caller,
        isKnown ? `write ${state.id}` : 'write everything that this sets',
        isKnown ? this.detourOf(effect) : '',
      );
    }
    this.checkListed(state.id, effect);
    if (!state.alias) checkAddressable(state.id);
  }

  private checkNamed(caller: Caller, id: string, use: Use): void {
    const isRead = use === 'reads' || use === 'copies' || use === 'trigger';
    const state = isRead ? this.readGate.readableState(caller, id) : this.readGate.state(caller, id);
    const source = this.catalog.get(state.alias?.readId ?? id) ?? state;
    // An alias masks its target's secret, but the scenes adapter would pass it on or let it be guessed.
    if (isRead && use !== 'reads' && [state, source].some(holdsSecret))
      throw ownerOnly(`An automation may not copy or watch the secret in ${id}.`);
  }

  private checkObject(caller: Caller, effect: ObjectEffect): void {
    const { right, entry, was = entry, restores, swapsIds, through } = effect;
    const { id } = entry;
    checkUnprotected(id);
    this.checkListed(id, effect);
    if (this.servesMcp(was) || this.servesMcp(entry)) throw ownerOnly(`Changing ${id} could cut off an MCP server.`);
    if (!restores && !swapsIds && [was, entry].some(({ type, name }) => type === 'script' && isGlobalScript(id, name)))
      throw ownerOnly(
        `${id} is global: a script in script.js.global, or whose name ends in _global, becomes part of every other script.`,
      );
    if (right === 'delete') this.checkDeletable(entry);
    else checkAddressable(id);
    if (right === 'create') this.access.require(caller, 'object.create', 'create objects');
    else if (!this.access.canChangeObject(caller, was, `object.${right}`))
      throw forbidden(caller, `${right === 'delete' ? 'delete' : through ? 'switch' : 'change'} ${id}`);
  }

  private checkUpkeep(caller: Caller, instances: Entry[]): void {
    if (!this.access.isAdministrator(caller)) throw forbidden(caller, 'do upkeep');
    for (const entry of instances) this.checkObject(caller, { kind: 'object', right: 'write', entry });
  }

  /** web restarts whenever one of its extensions changes. */
  private servesMcp({ id, extra }: Entry): boolean {
    const { hostedBy } = this.instance;
    return (
      hostedBy !== undefined &&
      (id === `system.adapter.${hostedBy}` || extra.webHost === '*' || extra.webHost === hostedBy)
    );
  }

  private checkDeletable({ id, type, extra }: Entry): void {
    if (this.policy.dependsOn(id)) throw ownerOnly(`The owner protects devices through ${id}.`);
    // Deleting an object also takes it out of its rooms, and with them whatever below it was hidden or read-only.
    if (this.enums.assignedTo(id).some((group) => this.policy.dependsOn(group.id)))
      throw ownerOnly(`The owner protects ${id} through its room or function.`);
    if (NEVER_DELETABLE.has(type)) throw ownerOnly(`${id} is of type ${type}, which can never be deleted through MCP.`);
    if (extra.dontDelete) throw ownerOnly(`ioBroker marks ${id} as undeletable.`);
  }

  private checkFile(caller: Caller, effect: Extract<Effect, { kind: 'file' }>): void {
    const { right, path, existing } = effect;
    checkUnprotected(path.storage);
    this.checkListed(path.storage, effect);
    if (!existing) this.access.require(caller, 'file.create', 'create files');
    const isAllowed = existing
      ? this.access.canUseFile(caller, `file.${right}`, existing.acl)
      : this.access.canCreateFile(caller);
    if (!isAllowed) throw forbidden(caller, `${right} ${formatPath(path)}`);
  }

  private checkMessage(caller: Caller, effect: Extract<Effect, { kind: 'message' }>): void {
    const { adapter, instance, address } = effect.to;
    this.access.require(caller, 'other.sendto', 'send messages');
    this.checkListed(instance, effect);
    if (adapter === 'sayit' && address) this.checkListed(address, effect);
  }

  private checkListed(id: string, effect: Effect): void {
    if (this.policy.isHidden(id)) throw ownerOnly('That cannot be changed through MCP.');
    if (this.policy.lists('readOnly', id))
      throw new Failure(
        'read_only',
        `The owner has made ${id} read-only for assistants.${this.detourOf(effect)}`,
        'Do not retry.',
      );
  }
}
