import { isDeepStrictEqual } from 'node:util';
import type { Catalog } from '../../catalog/catalog.js';
import { CORRECTIONS_KEY, type Entry, membersOf, toEntry } from '../../catalog/entry.js';
import { isScriptSwitch } from '../../catalog/special-states.js';
import { ownerOnly } from '../../common/failure.js';
import { isRecord, type JsonRecord } from '../../common/json.js';
import type { Reference } from '../../references/reference.js';
import type { References } from '../../references/references.js';
import { activeMembers } from '../../references/scene-references.js';
import type { ObjectWrite } from '../change.js';
import type { Effect } from '../effect.js';
import { codeIn } from './object-code.js';

function differsOnlyInCorrections(before: ioBroker.Object | undefined, after: ioBroker.Object): boolean {
  const rest = ({ type, common, native, acl }: ioBroker.Object): unknown[] => {
    const { custom, ...others } = (common ?? {}) as JsonRecord;
    return [type, others, native, acl, { ...(isRecord(custom) && custom), [CORRECTIONS_KEY]: null }];
  };
  return before !== undefined && isDeepStrictEqual(rest(before), rest(after));
}

/** A function says what its members are for, so each one that comes or goes is concerned. */
function concernsOf({ before, after }: ObjectWrite, was: Entry | undefined, is: Entry): Effect[] {
  if (was && is.id.startsWith('enum.functions.')) {
    const [old, now] = [new Set(membersOf(was)), new Set(was.nameText === is.nameText ? membersOf(is) : [])];
    return [...old, ...now].filter((id) => old.has(id) !== now.has(id)).map((id) => ({ kind: 'concern', id }));
  }
  if (is.type === 'enum' || is.id.startsWith('system.')) return [];
  return [
    { kind: 'concern', id: is.id, edit: was && { was, is, onlyCorrects: differsOnlyInCorrections(before, after) } },
  ];
}

/** What an alias, a scene or a script comes to do once it is stored like this. */
function wiringOf(
  catalog: Catalog,
  references: References,
  change: ObjectWrite,
  was: Entry | undefined,
  is: Entry,
): Effect[] {
  const { before, after, isCompiled, restores } = change;
  // Undo may bring back what the caller could not have made, unless what it depends on may have been bent meanwhile.
  const isBendable = ({ id, use, isByEnum, firesOn }: Reference): boolean =>
    isByEnum || id.startsWith('alias.') || use === 'copies' || (use === 'reads' && firesOn !== undefined);
  const runs = (): Effect => ({ kind: 'run', holder: is, restores: restores && !references.in(is).some(isBendable) });
  if (is.type === 'script') return is.extra.enabled || isCompiled ? [runs()] : [];
  const [oldDefault, def] = [before, after].map(
    (object) => ((object?.common as JsonRecord | undefined)?.def ?? null) as ioBroker.StateValue,
  );
  // Where a state has no value, the controller stores its default, and through an alias even if that is not writable.
  const byDefault: Effect[] =
    def === null || is.type !== 'state'
      ? []
      : is.alias
        ? [{ kind: 'write', state: is, value: undefined, degree: 'made' }]
        : def === oldDefault
          ? []
          : [{ kind: 'report', id: is.id, value: undefined }];
  const isArmed = Boolean(is.extra.enabled) && (!was?.extra.enabled || was.extra.engine !== is.extra.engine);
  const isRewired = is.alias
    ? !isDeepStrictEqual([was?.alias, was?.writable, was?.valueType], [is.alias, is.writable, is.valueType])
    : Boolean(is.extra.sceneMembers) && (isArmed || !isDeepStrictEqual(before?.native, after.native));
  if (!isRewired) return byDefault;

  // What a room holds is not the caller's text, and what is gone may stay named.
  const earlier = new Set(was && references.namedBy(was));
  const named = references
    .in(is)
    .filter(
      ({ id, use, isByEnum }) =>
        !isByEnum && (id || use === 'sets' || use === 'reads') && (catalog.get(id) || !(restores || earlier.has(id))),
    );
  const target = catalog.get(is.alias?.writeId ?? '');
  const opened: Effect[] = target
    ? [
        {
          kind: 'write',
          state: target,
          value: undefined,
          degree: is.writable && !restores ? 'enabled' : 'named',
          through: is,
        },
      ]
    : [];
  const hasEnums = activeMembers(is).some(({ enums }) => enums);
  return [
    ...named.map(({ id, use }): Effect => ({ kind: 'name', id, use })),
    ...(hasEnums && !restores
      ? [{ kind: 'administer', what: 'give a scene whole rooms or functions as members' } as const]
      : []),
    ...(is.alias ? opened : [runs()]),
    // Even a scene that only locks is asked about: anybody can run it, and it outlasts what is known of the lock.
    ...references
      .in(is)
      .flatMap(({ id, use }): Effect[] => (use === 'sets' && catalog.get(id) ? [{ kind: 'concern', id }] : [])),
    // Its value now follows other states, which can fire the triggers that watch it.
    { kind: 'report', id: is.id, value: undefined },
    ...byDefault,
  ];
}

export function effectsOfEdit(catalog: Catalog, references: References, change: ObjectWrite): Effect[] {
  const { before, after, isCompiled, restores } = change;
  const id = after._id;
  // Its `native` names the object that the engine enables and disables.
  if (isScriptSwitch(id) && !restores && !isDeepStrictEqual(before?.native, after.native))
    throw ownerOnly(`${id} belongs to the script engine.`);
  const [was, is] = [before && toEntry(id, before), toEntry(id, after)];
  const code = isCompiled || restores ? undefined : codeIn(before, after);
  return [
    { kind: 'object', right: was ? 'write' : 'create', entry: is, was, restores },
    ...(before && !isDeepStrictEqual(before.acl, after.acl)
      ? [{ kind: 'administer', what: `change the ACL of ${id}` } as const]
      : []),
    ...(code ? [{ kind: 'code', what: code } as const] : []),
    ...wiringOf(catalog, references, change, was, is),
    ...concernsOf(change, was, is),
  ];
}
