import { Injectable } from '@nestjs/common';
import { Catalog } from '../../catalog/catalog.js';
import { Failure } from '../../common/failure.js';
import { type FilePath, FilesDb } from '../../iobroker/files-db.js';
import { Log } from '../../iobroker/log.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import { StatesDb } from '../../iobroker/states-db.js';
import { TIMERS } from '../../journal/timer-record.js';
import { Store } from '../../store/store.js';
import type { Change, ExistingFile } from './change.js';

/** Carries a change out, unchecked. Only the write gate may hold it. */
@Injectable()
export class ChangeApplier {
  constructor(
    private readonly catalog: Catalog,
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
        await this.objects.put(change.after, user);
        return this.catalog.apply({ id: change.after._id, object: change.after });
      case 'object-delete':
        await this.objects.delete(change.entry.id);
        return this.catalog.apply({ id: change.entry.id, object: null });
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

  private async move(root: ExistingFile, contents: ExistingFile[], to: FilePath): Promise<void> {
    const all = [root, ...contents];
    for (const { path, isDir, acl } of all) {
      const target = { ...to, name: to.name + path.name.slice(root.path.name.length) };
      await (isDir ? this.files.makeFolder(target) : this.files.move(path, target, acl));
    }
    for (const { path, isDir } of all.reverse()) if (isDir) await this.files.delete(path);
  }
}
