import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, membersOf } from '../catalog/entry.js';
import { type EnumKind, Enums } from '../catalog/enums.js';
import { Failure } from '../common/failure.js';
import { isWithin, lineage } from '../common/ids.js';
import { isRecord, type JsonRecord, textsOf } from '../common/json.js';
import { quote } from '../common/text.js';
import type { ObjectWrite } from '../installation/gate/change.js';
import { WriteGate } from '../installation/gate/write-gate.js';
import { ObjectPlanner } from '../installation/objects/object-planner.js';
import { idSegment, malformed } from '../installation/objects/object-shape.js';
import type { HomeView } from './home-view.js';
import { Home } from './home.js';

export interface OrganizeRequest {
  targets: string[];
  name?: string;
  language?: string;
  add_rooms?: string[];
  remove_rooms?: string[];
  add_functions?: string[];
  remove_functions?: string[];
  create?: boolean;
}

export interface Organized {
  renamed?: { id: string; name: string };
  groups: { id: string; created?: true; added: string[]; removed: string[] }[];
}

/** An object, or a device, which may be assigned through any of several objects. */
interface Subject {
  id: string;
  namedBy: Entry;
  scope: string[];
}

interface GroupEdit {
  id: string;
  newName?: string;
  added: string[];
  removed: string[];
}

/** Names things and puts them in rooms and functions. */
@Injectable()
export class Organizer {
  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly home: Home,
    private readonly planner: ObjectPlanner,
    private readonly gate: WriteGate,
  ) {}

  async organize(caller: Caller, request: OrganizeRequest): Promise<Organized> {
    const view = await this.home.viewFor(caller);
    const subjects = request.targets.map((target) => this.subjectOf(caller, view, target));
    const edits = (['rooms', 'functions'] as const).flatMap((kind) => [
      ...(request[`remove_${kind}`] ?? []).map((typed) => this.removal(view.group(kind, typed), subjects)),
      ...(request[`add_${kind}`] ?? []).map((typed) =>
        this.addition(caller, kind, typed, subjects, request.create ?? false),
      ),
    ]);
    const name = request.name?.trim();
    if (new Set(edits.map(({ id }) => id)).size < edits.length) throw malformed('A room or function is named twice.');
    if (name === '' || (name === undefined && edits.length === 0))
      throw malformed('Give a name, or rooms or functions to add or remove.');
    if (name && subjects.length > 1) throw malformed('Only one target can be renamed at a time.');

    const effective = edits.filter(({ added, removed }) => added.length + removed.length > 0);
    const changes = await Promise.all(effective.map((edit) => this.planGroup(caller, edit)));
    const renamed = name ? { id: subjects[0]!.namedBy.id, name } : undefined;
    if (renamed)
      changes.push(await this.planName(caller, renamed.id, renamed.name, request.language ?? this.catalog.language));
    if (new Set(changes.map(({ after }) => after._id)).size < changes.length)
      throw malformed('Rename a room or function in a call of its own.');
    await this.gate.commit(caller, changes);
    return {
      renamed,
      groups: edits.map(({ id, newName, added, removed }) => ({
        id,
        created: newName ? true : undefined,
        added,
        removed,
      })),
    };
  }

  private subjectOf(caller: Caller, view: HomeView, target: string): Subject {
    const isObject =
      this.readGate.find(caller, target) !== undefined && !view.devices.some(({ id }) => id === target.trim());
    if (!isObject) return view.resolve(target);
    const entry = this.readGate.object(caller, target);
    return { id: entry.id, namedBy: entry, scope: [entry.id] };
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

  private planGroup(caller: Caller, { id, newName, added, removed }: GroupEdit): Promise<ObjectWrite> {
    return this.planner.plan(caller, id, (before) => {
      const kept = textsOf((before?.common as JsonRecord | undefined)?.members).filter(
        (member) => !removed.includes(member),
      );
      return {
        type: 'enum',
        common: { ...(newName && { name: newName }), members: [...new Set([...kept, ...added])] },
      };
    });
  }

  /** A name in several languages keeps the others. */
  private planName(caller: Caller, id: string, name: string, language: string): Promise<ObjectWrite> {
    return this.planner.plan(caller, id, (before) => {
      const present: unknown = before?.common?.name;
      if (isRecord(present)) return { common: { name: { ...present, [language]: name } } };
      return {
        common: {
          name:
            language === this.catalog.language ? name : { [this.catalog.language]: present ?? name, [language]: name },
        },
      };
    });
  }
}
