import { Injectable } from '@nestjs/common';
import { Catalog } from '../catalog/catalog.js';
import { Enums } from '../catalog/enums.js';
import { Failure } from '../common/failure.js';
import { KeyedQueue } from '../common/keyed-queue.js';
import { type FilePath, FilesDb } from '../iobroker/files-db.js';
import { Log } from '../iobroker/log.js';
import { ObjectsDb } from '../iobroker/objects-db.js';
import { StatesDb } from '../iobroker/states-db.js';
import { TIMERS } from '../journal/timer-record.js';
import { Store } from '../store/store.js';
import type { Change, ExistingFile } from './change.js';

/** Carries a change out, unchecked. Only the write gate may hold it. */
@Injectable()
export class ChangeApplier {
  private readonly deletions = new KeyedQueue();

  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly states: StatesDb,
    private readonly objects: ObjectsDb,
    private readonly files: FilesDb,
    private readonly store: Store,
    private readonly log: Log,
  ) {}

  async apply(change: Change, user: string): Promise<void> {
    switch (change.kind) {
      case 'state':
        return this.states.set(change.target.id, change.write, user);
      case 'state-delete':
        return this.states.delete(change.entry.id);
      case 'timer':
        if (change.after) return this.store.put(TIMERS, change.id, change.after);
        if (await this.store.take(TIMERS, change.id)) return;
        throw new Failure('not_found', `The timer ${change.id} has just fired.`, 'See list_actions.');
      case 'log':
        return this.log.write(change.level, change.message);
      case 'object':
        return this.put(change.after, user);
      case 'object-delete':
        return this.deletions.run('', () => this.delete(change.entry.id, user));
      case 'file':
        return this.files.write(change.path, change.content, user);
      case 'file-delete':
        return this.files.delete(change.file.path);
      case 'file-rename':
        return this.move(change.file, change.contents, change.to);
      case 'folder':
        return this.files.makeFolder(change.path);
    }
  }

  private async put(object: ioBroker.Object, user: string): Promise<void> {
    await this.objects.put(object, user);
    this.catalog.apply({ id: object._id, object });
  }

  /**
   * The controller takes the id out of its enums by writing back its cached copies, which lag behind a quick series of
   * changes. So each enum is read beforehand, and set right afterwards.
   */
  private async delete(id: string, user: string): Promise<void> {
    const holders = await Promise.all(this.enums.assignedTo(id).map((holder) => this.objects.get(holder.id)));
    await this.objects.delete(id);
    this.catalog.apply({ id, object: null });
    for (const holder of holders) {
      if (holder?.type !== 'enum' || holder._id === id || !Array.isArray(holder.common?.members)) continue;
      const common = { ...holder.common, members: holder.common.members.filter((member) => member !== id) };
      await this.put({ ...holder, common }, user);
    }
  }

  private async move(root: ExistingFile, contents: ExistingFile[], to: FilePath): Promise<void> {
    const all = [root, ...contents];
    for (const { path, isDir, acl } of all) {
      const target = { ...to, name: to.name + path.name.slice(root.path.name.length) };
      await (isDir ? this.files.makeFolder(target) : this.files.move(path, target, acl));
    }
    for (const { path, isDir } of all.reverse()) if (isDir) await this.files.delete(path);
  }
}
