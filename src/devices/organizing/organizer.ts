import { Injectable } from '@nestjs/common';
import { Access } from '../../access/access.js';
import type { Caller } from '../../access/caller.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import { Enums } from '../../catalog/enums.js';
import { WriteGate } from '../../changes/write-gate.js';
import { Failure, malformed } from '../../common/failure.js';
import { commonOf, isRecord, type JsonRecord, textsOf } from '../../common/json.js';
import { quote } from '../../common/text.js';
import { ObjectPlanner } from '../../objects/object-planner.js';
import { actionsOf, capabilitiesOf } from '../capabilities/index.js';
import type { DeviceCard, HomeView } from '../home-view.js';
import { Home } from '../home.js';
import type { Corrections } from '../model/corrections.js';
import { type Device, isNamedByObject } from '../model/device.js';
import { type AssignmentRequest, Assignments, type GroupEdit } from './assignments.js';
import { type CorrectionRequest, correctionsIn, storing } from './correcting.js';

export interface OrganizeRequest extends AssignmentRequest, CorrectionRequest {
  targets?: string[];
  name?: string;
  renames?: { target: string; name: string }[];
  language?: string;
}

interface Renamed {
  id: string;
  name: string;
}

export interface Organized {
  renamed?: Renamed;
  renames?: Renamed[];
  groups: { id: string; created?: true; added: string[]; removed: string[] }[];
  /** The corrected devices as they now are. */
  devices?: (DeviceCard & { capabilities: string[]; actions: string[]; corrections: Corrections })[];
}

/** An object, or a device, which may be assigned through any of several objects. */
interface Subject {
  id: string;
  namedBy: Entry;
  scope: string[];
  device?: Device;
}

/** From an object's stored `common`, the keys to change. */
type Edit = (common: JsonRecord) => JsonRecord;

function memberEdit({ newName, added, removed }: GroupEdit): Edit {
  return ({ members }) => ({
    ...(newName && { name: newName }),
    members: [...new Set([...textsOf(members).filter((member) => !removed.includes(member)), ...added])],
  });
}

/** Names things, puts them in rooms and functions, and stores the owner's corrections. */
@Injectable()
export class Organizer {
  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly home: Home,
    private readonly assignments: Assignments,
    private readonly planner: ObjectPlanner,
    private readonly writeGate: WriteGate,
  ) {}

  async organize(caller: Caller, request: OrganizeRequest): Promise<Organized> {
    const view = await this.home.wholeViewFor(caller);
    const changed = correctionsIn(request);
    const isCorrecting = Object.keys(changed).length > 0;
    const subjects = (request.targets ?? []).map((target) => this.subjectOf(caller, view, target, isCorrecting));
    const groupEdits = this.assignments.editsFor(caller, request, subjects);
    const isAboutTargets = request.name !== undefined || groupEdits.length > 0 || isCorrecting;
    if (isAboutTargets && subjects.length === 0) throw malformed('Give the targets that this is about.');
    if (!isAboutTargets && !request.renames?.length)
      throw malformed('Give a name, rooms or functions to add or remove, or a correction.');
    if ((request.name ?? changed.nicknames) && subjects.length > 1)
      throw malformed('Only one target can be renamed at a time. For several, use renames.');

    const renames = [
      ...(request.name === undefined ? [] : [{ subject: subjects[0]!, name: request.name.trim() }]),
      ...(request.renames ?? []).map(({ target, name }) => ({
        subject: this.subjectOf(caller, view, target, false),
        name: name.trim(),
      })),
    ];
    if (renames.some(({ name }) => name === '')) throw malformed('A name cannot be empty.');
    if (new Set(renames.map(({ subject }) => subject.id)).size < renames.length)
      throw malformed('Something is renamed twice.');

    const corrections = new Map(isCorrecting ? subjects.map(({ device }) => [device!, changed]) : []);
    const edits: [id: string, Edit][] = groupEdits
      .filter(({ added, removed }) => added.length + removed.length > 0)
      .map((edit) => [edit.id, memberEdit(edit)]);
    const renamed = renames.map(({ subject: { device, namedBy }, name }): Renamed => {
      // One output of several has no object of its own to bear a name.
      if (device && !isNamedByObject(device)) corrections.set(device, { ...corrections.get(device), name });
      else edits.push([namedBy.id, this.nameEdit(name, request.language ?? this.catalog.language)]);
      return { id: device && corrections.get(device)?.name ? device.id : namedBy.id, name };
    });
    for (const [device, own] of corrections) {
      const [id, common] = storing(device, own);
      edits.push([id, (): JsonRecord => common]);
    }
    await this.apply(
      caller,
      edits,
      groupEdits.flatMap(({ id, newName }) => (newName ? id : [])),
    );
    return {
      renamed: request.name === undefined ? undefined : renamed[0],
      renames: request.renames?.length ? renamed.slice(request.name === undefined ? 0 : 1) : undefined,
      groups: groupEdits.map(({ id, newName, added, removed }) => ({
        id,
        created: newName ? true : undefined,
        added,
        removed,
      })),
      devices: isCorrecting ? await this.corrected(caller, subjects) : undefined,
    };
  }

  private async apply(caller: Caller, edits: [string, Edit][], newGroups: string[]): Promise<void> {
    const changes = [...Map.groupBy(edits, ([id]) => id)].map(([id, own]) => {
      const edited = (before?: ioBroker.Object): JsonRecord => ({
        ...(!before && { type: 'enum' }),
        common: Object.assign({}, ...own.map(([, edit]) => edit(commonOf(before)))) as JsonRecord,
      });
      return newGroups.includes(id) ? this.planner.plan(caller, id, edited) : this.planner.planEdit(caller, id, edited);
    });
    await this.writeGate.commit(caller, await Promise.all(changes));
  }

  private async corrected(caller: Caller, subjects: Subject[]): Promise<Organized['devices']> {
    const view = await this.home.wholeViewFor(caller);
    const devices = subjects.flatMap(
      ({ device }) => view.devices.find(({ main }) => main.id === device!.main.id) ?? [],
    );
    return devices.slice(0, 50).map((device) => ({
      ...view.cardOf(device),
      capabilities: capabilitiesOf(device.slots),
      actions: actionsOf(device.slots),
      corrections: device.corrections,
    }));
  }

  private subjectOf(caller: Caller, view: HomeView, target: string, needsDevice: boolean): Subject {
    const entry = needsDevice ? undefined : this.objectMeant(caller, view, target);
    if (entry) return { id: entry.id, namedBy: entry, scope: [entry.id] };
    const device = view.resolve(target);
    if (needsDevice && !view.devices.includes(device))
      throw new Failure(
        'unsupported',
        `${quote(target)} is a variable, not a device.`,
        'Give it a role or put it in a room first.',
      );
    return { ...device, device };
  }

  /** An object by its id, or a room or function by its name, unless a device has just that. */
  private objectMeant(caller: Caller, view: HomeView, target: string): Entry | undefined {
    if (view.devices.some(({ id }) => id === target.trim())) return undefined;
    if (this.readGate.find(caller, target)) return this.readGate.object(caller, target);
    const groups = (['rooms', 'functions'] as const).flatMap((kind) =>
      this.enums.named(kind, target, this.access.listable(caller)),
    );
    const match = groups.length > 0 ? view.match(target) : undefined;
    const rivals = [...groups, ...(match?.by === 'name' ? match.devices : [])];
    if (groups.length === 0 || rivals.length === 1) return groups[0];
    throw new Failure(
      'ambiguous',
      `${quote(target)} names several rooms, functions or devices.`,
      'Pass the id of one.',
      {
        candidates: rivals.slice(0, 20).map(({ id }) => id),
      },
    );
  }

  /** A name in several languages keeps the others. */
  private nameEdit(name: string, language: string): Edit {
    const system = this.catalog.language;
    return ({ name: present }) => {
      if (isRecord(present)) return { name: { ...present, [language]: name } };
      return { name: language === system ? name : { [system]: present ?? name, [language]: name } };
    };
  }
}
