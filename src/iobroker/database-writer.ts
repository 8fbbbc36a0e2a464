import { Injectable } from '@nestjs/common';
import { writing } from './database-call.js';
import { type ExistingFile, type FilePath, FilesDb } from './files-db.js';
import { IoBrokerHost } from './host.js';

export interface StateWrite {
  val: ioBroker.StateValue;
  ack: boolean;
  expire?: number;
}

/** Changes ioBroker, unchecked. The import rules let only the kinds of change use it. */
@Injectable()
export class DatabaseWriter {
  private readonly adapter: ioBroker.Adapter;
  private readonly from: string;

  constructor(
    host: IoBrokerHost,
    private readonly files: FilesDb,
  ) {
    this.adapter = host.adapter;
    this.from = `system.adapter.${host.namespace}`;
  }

  async setState(id: string, write: StateWrite, user: string): Promise<void> {
    await writing(this.adapter.setForeignStateAsync(id, { ...write, from: this.from }, { user }));
  }

  /** Resolves to the answer, or to undefined where none comes in time. */
  sendTo(instance: string, command: string, payload: object, timeout: number): Promise<unknown> {
    return this.adapter.sendToAsync(instance, command, payload, { timeout }).catch(() => undefined);
  }

  async deleteState(id: string): Promise<void> {
    await writing(this.adapter.delForeignStateAsync(id));
  }

  async putObject(object: ioBroker.Object, user: string): Promise<void> {
    const stamped = { ...object, from: this.from, user, ts: Date.now() };
    await writing(this.adapter.setForeignObjectAsync(object._id, stamped as ioBroker.SettableObject));
  }

  /** Also deletes a state's value and takes the id out of every enum. */
  async deleteObject(id: string): Promise<void> {
    await writing(this.adapter.delForeignObjectAsync(id));
  }

  async writeFile({ storage, name }: FilePath, content: Buffer, user: string): Promise<void> {
    await writing(this.adapter.writeFileAsync(storage, name, content, { user }));
  }

  async deleteFile({ storage, name }: FilePath): Promise<void> {
    await writing(this.adapter.unlinkAsync(storage, name));
  }

  /**
   * A copy and a delete. The controller's own rename does nothing, silently, where the folder is missing, and hides
   * every file whose name begins like this one's.
   */
  async moveFile({ path: from, acl = {} }: ExistingFile, to: FilePath): Promise<void> {
    const { content, mimeType, mayBeDamaged } = await this.files.read(from);
    const { owner, ownerGroup, permissions: mode } = acl;
    await writing(this.adapter.writeFileAsync(to.storage, to.name, content, { mimeType, mode }));
    if (owner) await writing(this.adapter.chownFileAsync(to.storage, to.name, { owner, ownerGroup }));
    await (mayBeDamaged ? writing(this.adapter.renameAsync(from.storage, from.name, to.name)) : this.deleteFile(from));
  }

  async makeFolder({ storage, name }: FilePath): Promise<void> {
    await writing(this.adapter.mkdirAsync(storage, name));
  }
}
