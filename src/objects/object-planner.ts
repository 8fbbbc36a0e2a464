import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Access, forbidden } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Policy } from '../access/policy.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { CORRECTIONS_KEY, membersOf, toEntry } from '../catalog/entry.js';
import type { ObjectWrite } from '../changes/change.js';
import { Failure, vanished } from '../common/failure.js';
import { commonOf, isRecord, type JsonRecord, textsOf } from '../common/json.js';
import { quote } from '../common/text.js';
import { ObjectsDb } from '../iobroker/objects-db.js';
import { mergeObject } from './merge-object.js';
import { checkNewId } from './object-shape.js';

const FALLBACK_ACL = {
  owner: 'system.user.admin',
  ownerGroup: 'system.group.administrator',
  object: 0x664,
  state: 0x664,
};

/** Works out the object that an edit would store. It starts from the database, never from the index. */
@Injectable()
export class ObjectPlanner {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly policy: Policy,
    private readonly db: ObjectsDb,
  ) {}

  async plan(
    caller: Caller,
    typedId: string,
    edit: JsonRecord | ((before?: ioBroker.Object) => JsonRecord),
  ): Promise<ObjectWrite> {
    const id = this.readGate.find(caller, typedId)?.id ?? typedId.trim().normalize();
    if (this.policy.isHidden(id)) throw forbidden(caller, `change ${id}`);
    if (!this.catalog.get(id)) checkNewId(id);
    const before = await this.db.get(id);
    if (before && !this.access.canSee(caller, toEntry(id, before))) throw forbidden(caller, `change ${id}`);
    const after = mergeObject(id, before, typeof edit === 'function' ? edit(before) : edit, (masked) =>
      before?.type === 'enum' ? masked : this.policy.scrub(masked),
    );
    this.checkCustomSettings(caller, before, after);
    if (before?.type === 'enum' && !this.access.seesEverything(caller)) this.keepUnseenMembers(caller, before, after);
    if (!before)
      after.acl = { ...this.aclForNew(caller, after.type), ...(this.access.isAdministrator(caller) && after.acl) };
    return { kind: 'object', before, after };
  }

  /** For an object that must exist: `plan` would make a new one of the edit alone. */
  planEdit(caller: Caller, id: string, edit: (before: ioBroker.Object) => JsonRecord): Promise<ObjectWrite> {
    return this.plan(caller, id, (before) => {
      if (!before) throw vanished(id);
      return edit(before);
    });
  }

  /** Settings for an instance that does not exist would be stored, and log nothing. */
  private checkCustomSettings(caller: Caller, before: ioBroker.Object | undefined, after: ioBroker.Object): void {
    const [was, is] = [before, after]
      .map((object) => commonOf(object).custom)
      .map((custom) => (isRecord(custom) ? custom : {}));
    const missing = Object.keys(is!).find(
      (key) =>
        key !== CORRECTIONS_KEY &&
        isRecord(is![key]) &&
        !isDeepStrictEqual(is![key], was![key]) &&
        this.catalog.get(`system.adapter.${key}`)?.type !== 'instance',
    );
    if (missing === undefined) return;
    const candidates = this.readGate
      .below(caller, 'system.adapter', 'instance')
      .filter(({ extra }) => extra.supportCustoms)
      .map(({ id }) => id.replace('system.adapter.', ''));
    throw new Failure(
      'not_found',
      `common.custom names ${quote(missing)}, but there is no such instance. Nothing was written.`,
      'Use one of the candidates.',
      { candidates },
    );
  }

  /** The caller was never shown these members, so leaving them out is no request to remove them. */
  private keepUnseenMembers(caller: Caller, before: ioBroker.Object, after: ioBroker.Object): void {
    const unseen = membersOf(toEntry(before._id, before)).filter((id) => !this.readGate.find(caller, id));
    const common = after.common as JsonRecord;
    if (unseen.length > 0) common.members = [...new Set([...textsOf(common.members), ...unseen])];
  }

  private aclForNew(caller: Caller, type: string): ioBroker.StateACL {
    const configured = this.catalog.get('system.config')?.extra.defaultNewAcl;
    const { owner, ownerGroup, object, state } = { ...FALLBACK_ACL, ...(isRecord(configured) && configured) };
    const acl = { owner: this.access.isAdministrator(caller) ? owner : caller.user, ownerGroup, object };
    return (type === 'state' ? { ...acl, state } : acl) as ioBroker.StateACL;
  }
}
