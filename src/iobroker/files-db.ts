import { posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import { Failure, messageOf } from '../common/failure.js';
import { reading } from './database-call.js';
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

export interface ExistingFile {
  path: FilePath;
  isDir: boolean;
  acl?: { owner?: string; ownerGroup?: string; permissions?: number };
}

export function formatPath({ storage, name }: FilePath): string {
  return name ? `${storage}/${name}` : storage;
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

  async find(path: FilePath): Promise<ExistingFile | undefined> {
    const { dir, base } = posix.parse(path.name);
    const found = (await this.list({ storage: path.storage, name: dir })).find(({ file }) => file === base);
    return found && { path, isDir: found.isDir, acl: found.isDir ? undefined : found.acl };
  }
}
