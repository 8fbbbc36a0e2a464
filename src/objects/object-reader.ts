import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Policy } from '../access/policy.js';
import { ReadGate } from '../access/read-gate.js';
import { maskObject } from '../access/secrets.js';
import { Failure } from '../common/failure.js';
import { isRecord, jsonLength, type JsonRecord } from '../common/json.js';
import { offsetOf, PAGE_CHARACTERS, type PageInfo, pageInfo, sliceFitting } from '../common/paging.js';
import { ObjectsDb } from '../iobroker/objects-db.js';

export interface ObjectPage extends Partial<PageInfo> {
  object: JsonRecord;
  omitted?: string[];
  /** A piece of the whole object's JSON text. */
  json?: string;
}

/** Leaves out the largest keys of `common` and `native`. An edit merges key by key, so writing this back loses nothing. */
function outline(object: JsonRecord, budget: number): { object: JsonRecord; omitted: string[] } {
  const copy = structuredClone(object);
  const fields = ['common', 'native'].flatMap((part) => {
    const holder = copy[part];
    return isRecord(holder)
      ? Object.keys(holder).map((key) => ({ part, holder, key, size: jsonLength(holder[key]) }))
      : [];
  });
  const omitted: string[] = [];
  let size = jsonLength(copy);
  for (const field of fields.sort((a, b) => b.size - a.size)) {
    if (size <= budget) break;
    delete field.holder[field.key];
    size -= field.size;
    omitted.push(`${field.part}.${field.key}`);
  }
  return { object: copy, omitted };
}

@Injectable()
export class ObjectReader {
  constructor(
    private readonly readGate: ReadGate,
    private readonly access: Access,
    private readonly policy: Policy,
    private readonly db: ObjectsDb,
  ) {}

  async whole(caller: Caller, typedId: string): Promise<JsonRecord> {
    const { id } = this.readGate.object(caller, typedId);
    const stored = await this.db.get(id);
    if (!stored) throw new Failure('not_found', `${id} has just been deleted.`, 'Find another id with search_objects.');
    const object = maskObject(stored);
    if (
      stored.type === 'enum' &&
      isRecord(object.common) &&
      Array.isArray(object.common.members) &&
      !this.access.seesEverything(caller)
    ) {
      object.common.members = object.common.members.filter(
        (member) => typeof member === 'string' && this.readGate.find(caller, member),
      );
    }
    return this.policy.scrub(object);
  }

  async page(caller: Caller, typedId: string, cursor?: string): Promise<ObjectPage> {
    const object = await this.whole(caller, typedId);
    const text = JSON.stringify(object);
    if (!cursor) {
      if (text.length <= PAGE_CHARACTERS) return { object };
      return { ...outline(object, PAGE_CHARACTERS / 2), total: text.length, nextCursor: '0' };
    }
    const start = offsetOf(cursor);
    const json = sliceFitting(text, start, PAGE_CHARACTERS);
    return { object: { _id: object._id }, json, ...pageInfo(text.length, start + json.length) };
  }
}
