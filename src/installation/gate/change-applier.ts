import { Injectable } from '@nestjs/common';
import { Catalog } from '../../catalog/catalog.js';
import { FilesDb } from '../../iobroker/files-db.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import { StatesDb } from '../../iobroker/states-db.js';
import type { Change } from './change.js';

/** Carries a change out, unchecked. Only the write gate may hold it. */
@Injectable()
export class ChangeApplier {
  constructor(
    private readonly catalog: Catalog,
    private readonly states: StatesDb,
    private readonly objects: ObjectsDb,
    private readonly files: FilesDb,
  ) {}

  async apply(change: Change, user: string): Promise<void> {
    switch (change.kind) {
      case 'state':
        return this.states.set(change.target.id, change.write, user);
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
        return this.files.rename(change.file.path, change.to);
      case 'folder':
        return this.files.makeFolder(change.path);
    }
  }
}
