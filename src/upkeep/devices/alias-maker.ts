import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import type { ObjectWrite } from '../../changes/change.js';
import { WriteGate } from '../../changes/write-gate.js';
import { Failure, malformed } from '../../common/failure.js';
import { idSegment } from '../../common/ids.js';
import { commonOf, type JsonRecord, textsOf } from '../../common/json.js';
import { Home } from '../../devices/home.js';
import { isNamedByObject } from '../../devices/model/device.js';
import { statesIn } from '../../devices/slots/slot.js';
import { ObjectPlanner } from '../../objects/object-planner.js';
import { StateValues } from '../../states/state-values.js';
import { aliasLayoutOf } from './alias-layout.js';

export interface AliasRequest {
  target: string;
  name?: string;
  room?: string;
}

/** Makes an alias device as the devices adapter does: a channel with the states of the type detector's pattern. */
@Injectable()
export class AliasMaker {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly home: Home,
    private readonly values: StateValues,
    private readonly planner: ObjectPlanner,
    private readonly writeGate: WriteGate,
  ) {}

  async create(caller: Caller, { target, name: typedName, room }: AliasRequest): Promise<JsonRecord> {
    const view = await this.home.viewFor(caller);
    const device = view.resolve(target);
    const name = typedName?.trim() ?? view.nameOf(device);
    if (device.main.alias)
      throw new Failure(
        'already_exists',
        `${view.nameOf(device)} has the alias ${device.id}.`,
        'Use that. organize_objects renames or moves it.',
      );
    if (device.polarity === 'unknown')
      throw new Failure(
        'unsupported',
        `It is not known which value locks or opens ${view.nameOf(device)}.`,
        'The owner can say so on the console.',
      );
    if (!/[\p{L}\p{N}]/u.test(name)) throw malformed('The name needs a letter or digit in it.');
    const layout = aliasLayoutOf(device, await this.values.readKnown(caller, statesIn(device.slots)));
    if (!layout)
      throw new Failure(
        'unsupported',
        `${view.nameOf(device)} (${device.type}) fits none of ioBroker's device types, raises its alarm in several states, or has a direction that is not certain. An alias of it would not be recognised, or would be wrong.`,
        'Make aliases of single states with set_object.',
      );
    const rooms = room ? [this.readGate.enum(caller, 'rooms', room).id] : view.enumsOf(device, 'rooms');
    const functions = view.enumsOf(device, 'functions');
    const id = this.freeId(name, rooms[0] && view.labelOf(rooms[0]));
    const label = typedName || !isNamedByObject(device) ? name : device.namedBy.name || name;
    const changes = await Promise.all([
      this.planner.plan(caller, id, { type: 'channel', common: { name: label, role: layout.role } }),
      ...[...layout.states].map(async ([key, common]): Promise<ObjectWrite> => ({
        ...(await this.planner.plan(caller, `${id}.${key}`, { type: 'state', common })),
        isCompiled: true,
      })),
      ...[...rooms, ...functions].map((group) =>
        this.planner.planEdit(caller, group, (before) => ({
          common: { members: [...new Set([...textsOf(commonOf(before).members), id])] },
        })),
      ),
    ]);
    const findings = {
      id,
      name,
      type: layout.type,
      rooms: rooms.map((one) => view.labelOf(one)),
      functions: functions.map((one) => view.labelOf(one)),
      states: Object.fromEntries([...layout.states].map(([key, { alias }]) => [key, alias])),
      notInThePattern: layout.leftOut.length > 0 ? layout.leftOut : undefined,
    };
    await this.writeGate.commit(caller, changes, { findings });
    return findings;
  }

  /** Many devices share a name, and only their rooms tell them apart. */
  private freeId(name: string, room: string | undefined): string {
    const ids = [name, ...(room ? [`${name} ${room}`] : [])].map(
      (text) => `alias.0.${idSegment(text).replace(/[^\p{L}\p{N}_-]/gu, '_')}`,
    );
    const id = ids.find((one) => !this.catalog.get(one) && this.catalog.below(one).length === 0);
    if (!id) throw new Failure('already_exists', `${ids[0]} exists already.`, 'Give another name.');
    return id;
  }
}
