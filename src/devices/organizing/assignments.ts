import { Injectable } from '@nestjs/common';
import { Access } from '../../access/access.js';
import type { Caller } from '../../access/caller.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import { type Entry, membersOf } from '../../catalog/entry.js';
import { type EnumKind, Enums } from '../../catalog/enums.js';
import { Failure, malformed } from '../../common/failure.js';
import { idSegment, isWithin, lineage } from '../../common/ids.js';
import { quote } from '../../common/text.js';

export interface AssignmentRequest {
  add_rooms?: string[];
  remove_rooms?: string[];
  add_functions?: string[];
  remove_functions?: string[];
  create?: boolean;
}

/** An object, or a device, which may be assigned through any of several objects. */
interface Subject {
  id: string;
  scope: string[];
  rooms?: string[];
}

export interface GroupEdit {
  id: string;
  newName?: string;
  added: string[];
  removed: string[];
}

/** Works out how rooms and functions change when things are put in or taken out. */
@Injectable()
export class Assignments {
  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly access: Access,
    private readonly readGate: ReadGate,
  ) {}

  editsFor(caller: Caller, request: AssignmentRequest, subjects: Subject[]): GroupEdit[] {
    const edits = (['rooms', 'functions'] as const).flatMap((kind) => {
      const removals = (request[`remove_${kind}`] ?? []).map((typed) =>
        this.removal(this.readGate.enum(caller, kind, typed), subjects),
      );
      const placed = kind === 'rooms' ? subjects.map((subject) => this.besideItsRooms(subject, removals)) : subjects;
      const additions = (request[`add_${kind}`] ?? []).map((typed) =>
        this.addition(caller, kind, typed, placed, request.create ?? false),
      );
      return [...removals, ...additions];
    });
    if (new Set(edits.map(({ id }) => id)).size < edits.length) throw malformed('A room or function is named twice.');
    return edits;
  }

  /** The assignment nearest to a device's state decides, so a further room counts only on that same object. */
  private besideItsRooms(subject: Subject, removals: GroupEdit[]): Subject {
    const staying = subject.rooms?.filter((room) => !removals.some(({ id }) => id === room)) ?? [];
    const holder = subject.scope.find((id) =>
      this.enums.assignedTo(id, 'rooms').some((room) => staying.includes(room.id)),
    );
    return holder && holder !== subject.id ? { id: holder, scope: [holder] } : subject;
  }

  private addition(caller: Caller, kind: EnumKind, typed: string, subjects: Subject[], create: boolean): GroupEdit {
    const isNew = this.enums.named(kind, typed, this.access.listable(caller)).length === 0;
    if (isNew && create) {
      const isId = typed.trim().startsWith(`enum.${kind}.`);
      const id = isId ? typed.trim() : `enum.${kind}.${idSegment(typed).toLowerCase()}`;
      if (this.catalog.get(id) || !/[\p{L}\p{N}]/u.test(typed))
        throw malformed(`${quote(typed)} cannot be the name of a new one of the ${kind}.`);
      return {
        id,
        newName: isId ? id.split('.').at(-1) : typed.trim(),
        added: subjects.map((subject) => subject.id),
        removed: [],
      };
    }
    const group = this.resolve(caller, kind, typed);
    const members = new Set(membersOf(group));
    return {
      id: group.id,
      added: subjects.filter(({ scope }) => !scope.some((id) => members.has(id))).map(({ id }) => id),
      removed: [],
    };
  }

  private resolve(caller: Caller, kind: EnumKind, typed: string): Entry {
    try {
      return this.readGate.enum(caller, kind, typed);
    } catch (error) {
      if (!(error instanceof Failure) || error.code !== 'not_found') throw error;
      throw new Failure(
        error.code,
        error.message,
        'Pass one of the candidates, or set create to make it.',
        error.details,
      );
    }
  }

  private removal(group: Entry, subjects: Subject[]): GroupEdit {
    const members = membersOf(group);
    for (const { id } of subjects) {
      const inherited = lineage(id)
        .slice(1)
        .find((ancestor) => members.includes(ancestor));
      if (inherited) throw malformed(`${id} is in ${group.id} because ${inherited} is. Remove that instead.`);
    }
    const removed = members.filter((member) =>
      subjects.some(({ id, scope }) => scope.includes(member) || isWithin(member, id)),
    );
    return { id: group.id, added: [], removed };
  }
}
