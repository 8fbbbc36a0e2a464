import { Injectable } from '@nestjs/common';
import { Failure, messageOf } from '../common/failure.js';
import { reading, writing } from './database-call.js';
import { IoBrokerHost } from './host.js';

export interface FilePath {
  /** The id of the `meta` object that owns the files, such as `0_userdata.0`. */
  storage: string;
  /** Empty for the storage's root. */
  name: string;
}

export interface StoredFile {
  content: Buffer;
  mimeType: string;
  /** ioBroker decodes whatever has the extension of a text file as UTF-8, and replaces the bytes that are not. */
  mayBeDamaged: boolean;
}

interface FileOwnership {
  owner?: string;
  ownerGroup?: string;
  permissions?: number;
}

/** ioBroker's file storage, with no rights applied. */
@Injectable()
export class FilesDb {
  constructor(private readonly host: IoBrokerHost) {}

  async list({ storage, name }: FilePath): Promise<ioBroker.ReadDirResult[]> {
    try {
      return await reading(this.host.adapter.readDirAsync(storage, name));
    } catch (error) {
      if (/Not exists|ENOTDIR/.test(messageOf(error))) return [];
      throw error;
    }
  }

  async read({ storage, name }: FilePath): Promise<StoredFile> {
    const { file, mimeType } = await reading(this.host.adapter.readFileAsync(storage, name)).catch((error: unknown) => {
      if (!/Not exists|ENOENT|ENOTDIR|EISDIR/.test(messageOf(error))) throw error;
      throw new Failure('not_found', `The file ${storage}/${name} is no longer there.`, 'List its folder again.');
    });
    const mayBeDamaged = typeof file === 'string' && file.includes('\ufffd');
    return { content: Buffer.from(file ?? ''), mimeType: mimeType ?? 'application/octet-stream', mayBeDamaged };
  }

  async write({ storage, name }: FilePath, content: Buffer, user: string): Promise<void> {
    await writing(this.host.adapter.writeFileAsync(storage, name, content, { user }));
  }

  async delete({ storage, name }: FilePath): Promise<void> {
    await writing(this.host.adapter.unlinkAsync(storage, name));
  }

  /**
   * Moves one file as a copy and a delete. The controller's own rename does nothing, silently, where the folder is
   * missing, and hides every file whose name begins like this one's.
   */
  async move(from: FilePath, to: FilePath, acl: FileOwnership = {}): Promise<void> {
    const { adapter } = this.host;
    const { content, mimeType, mayBeDamaged } = await this.read(from);
    const { owner, ownerGroup, permissions: mode } = acl;
    await writing(adapter.writeFileAsync(to.storage, to.name, content, { mimeType, mode }));
    if (owner) await writing(adapter.chownFileAsync(to.storage, to.name, { owner, ownerGroup }));
    await (mayBeDamaged ? writing(adapter.renameAsync(from.storage, from.name, to.name)) : this.delete(from));
  }

  async makeFolder({ storage, name }: FilePath): Promise<void> {
    await writing(this.host.adapter.mkdirAsync(storage, name));
  }
}
