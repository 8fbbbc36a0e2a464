import { isDeepStrictEqual } from 'node:util';
import type { Catalog } from '../../catalog/catalog.js';
import { type AliasLink, CORRECTIONS_KEY, type Entry, membersOf, toEntry } from '../../catalog/entry.js';
import { isScriptSwitch } from '../../catalog/special-states.js';
import { ownerOnly } from '../../common/failure.js';
import { commonOf, isRecord, type JsonRecord, textOf } from '../../common/json.js';
import type { Reference } from '../../references/reference.js';
import type { References } from '../../references/references.js';
import { deliveriesIn, splitRule } from '../../references/rule-references.js';
import { activeMembers } from '../../references/scene-references.js';
import type { ObjectWrite } from '../change.js';
import { type Effect, reportOf } from '../effect.js';
import { reconfiguring } from '../host-questions.js';
import { codeIn } from './object-code.js';

function differsOnlyInCorrections(before: ioBroker.Object | undefined, after: ioBroker.Object): boolean {
  const rest = ({ type, common, native, acl }: ioBroker.Object): unknown[] => {
    const { custom, ...others } = (common ?? {}) as JsonRecord;
    return [type, others, native, acl, { ...(isRecord(custom) && custom), [CORRECTIONS_KEY]: null }];
  };
  return before !== undefined && isDeepStrictEqual(rest(before), rest(after));
}

/** Whether an assistant can change what this leads to, while its holder is gone or disabled. */
function isBendable({ id, use, isByEnum, firesOn }: Reference): boolean {
  return isByEnum || id.startsWith('alias.') || use === 'copies' || (use === 'reads' && firesOn !== undefined);
}

/** What storing one object does by itself. */
export class ObjectEffects {
  private readonly was?: Entry;
  private readonly is: Entry;

  constructor(
    private readonly catalog: Catalog,
    private readonly references: References,
    private readonly change: ObjectWrite,
  ) {
    const { before, after } = change;
    [this.was, this.is] = [before && toEntry(after._id, before), toEntry(after._id, after)];
  }

  *all(): Generator<Effect> {
    const { was, is } = this;
    const { before, after, isCompiled, swapsIds, isUpkeep, restores } = this.change;
    const isNativeChanged = !isDeepStrictEqual(before?.native, after.native);
    // Its `native` names the object that the engine enables and disables.
    if (isScriptSwitch(is.id) && !restores && isNativeChanged)
      throw ownerOnly(`${is.id} belongs to the script engine.`);
    yield { kind: 'object', right: was ? 'write' : 'create', entry: is, was, restores, swapsIds, isUpkeep };
    if (!isUpkeep) yield* reconfiguring(before, after);
    if (before && !isDeepStrictEqual(before.acl, after.acl))
      yield { kind: 'administer', what: `change the ACL of ${is.id}` };
    const code = isCompiled || swapsIds || isUpkeep || restores ? undefined : codeIn(before, after);
    if (code) yield { kind: 'code', what: code };

    const isArmed = is.extra.enabled && (!was?.extra.enabled || was.extra.engine !== is.extra.engine);
    const wiringOf = (entry?: Entry): unknown[] => [entry?.alias, entry?.writable, entry?.valueType];
    if (is.type === 'script' && (is.extra.enabled || isCompiled)) yield* [this.running(), ...this.messages()];
    if (is.alias && !isDeepStrictEqual(wiringOf(was), wiringOf(is))) yield* this.ofAlias(is.alias);
    if (is.extra.sceneMembers && (isArmed || isNativeChanged)) yield* this.ofScene();
    yield* this.ofDefault();
    yield* this.concerns();
  }

  /** Undo may bring back what the caller could not have made. */
  private running(): Effect {
    return {
      kind: 'run',
      holder: this.is,
      restores: this.change.restores && !this.references.in(this.is).some(isBendable),
    };
  }

  private messages(): Effect[] {
    const { program } = splitRule(textOf(this.is.extra.source));
    return this.change.restores ? [] : deliveriesIn(program).map((to) => ({ kind: 'message', to }));
  }

  private *ofAlias({ writeId }: AliasLink): Generator<Effect> {
    yield* this.naming();
    const [state, degree] = [
      this.catalog.get(writeId),
      this.is.writable && !this.change.restores ? 'enabled' : 'named',
    ] as const;
    if (state) yield { kind: 'write', state, value: undefined, degree, through: this.is };
  }

  private *ofScene(): Generator<Effect> {
    yield* this.naming();
    if (!this.change.restores && activeMembers(this.is).some(({ enums }) => enums))
      yield { kind: 'administer', what: 'give a scene whole rooms or functions as members' };
    yield this.running();
    // Even a scene that only locks is asked about: anybody can run it, and it outlasts what is known of the lock.
    for (const { id, use } of this.references.in(this.is))
      if (use === 'sets' && this.catalog.get(id)) yield { kind: 'concern', id };
  }

  /** What a room holds is not the caller's text, and what is gone may stay named. */
  private *naming(): Generator<Effect> {
    const earlier = new Set(this.was && this.references.namedBy(this.was));
    for (const { id, use, isByEnum } of this.references.in(this.is)) {
      const isLeftOut = id === '' && use !== 'sets' && use !== 'reads';
      const staysGone = !this.catalog.get(id) && (this.change.restores || earlier.has(id));
      if (!isByEnum && !isLeftOut && !staysGone) yield { kind: 'name', id, use };
    }
    // Its value now follows other states, which can fire the triggers that watch it.
    yield reportOf(this.is);
  }

  /** Where a state has no value, the controller stores its default, and through an alias even if that is not writable. */
  private *ofDefault(): Generator<Effect> {
    const [earlier, def] = [this.change.before, this.change.after].map((object) => commonOf(object).def ?? null);
    if (def === null || this.is.type !== 'state') return;
    if (this.is.alias) yield { kind: 'write', state: this.is, value: undefined, degree: 'made' };
    else if (def !== earlier) yield reportOf(this.is);
  }

  /** A function says what its members are for, so each one that comes or goes is concerned. */
  private *concerns(): Generator<Effect> {
    const { was, is } = this;
    if (was && is.id.startsWith('enum.functions.')) {
      const [old, now] = [new Set(membersOf(was)), new Set(was.nameText === is.nameText ? membersOf(is) : [])];
      for (const id of [...old, ...now]) if (old.has(id) !== now.has(id)) yield { kind: 'concern', id };
    } else if (is.type !== 'enum' && !is.id.startsWith('system.')) {
      const onlyCorrects = differsOnlyInCorrections(this.change.before, this.change.after);
      yield { kind: 'concern', id: is.id, edit: was && { was, is, onlyCorrects } };
    }
  }
}
