import { Injectable } from '@nestjs/common';
import { messageOf } from '../common/failure.js';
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
    const { file, mimeType } = await reading(this.host.adapter.readFileAsync(storage, name));
    return { content: Buffer.from(file ?? ''), mimeType: mimeType ?? 'application/octet-stream' };
  }

  async write({ storage, name }: FilePath, content: Buffer, user: string): Promise<void> {
    await writing(this.host.adapter.writeFileAsync(storage, name, content, { user }));
  }

  async delete({ storage, name }: FilePath): Promise<void> {
    await writing(this.host.adapter.unlinkAsync(storage, name));
  }

  async rename(from: FilePath, to: FilePath): Promise<void> {
    await writing(this.host.adapter.renameAsync(from.storage, from.name, to.name));
  }

  async makeFolder({ storage, name }: FilePath): Promise<void> {
    await writing(this.host.adapter.mkdirAsync(storage, name));
  }
}
