import { Injectable } from '@nestjs/common';
import { Access, forbidden } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Policy } from '../access/policy.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { Failure } from '../common/failure.js';
import { type PageInfo, pageOf } from '../common/paging.js';
import { quote } from '../common/text.js';
import { type ExistingFile, type FilePath, FilesDb, formatPath } from '../iobroker/files-db.js';
import { chunkOf, type ChunkRequest, type FileChunk } from './file-chunk.js';
import { parseFilePath, parsePath } from './file-path.js';

interface FileView {
  file: string;
  isDir: boolean;
  size?: number;
  modified?: number;
}

export interface FileList extends PageInfo {
  path: string;
  files: FileView[];
}

export interface FileContent extends FileChunk {
  path: string;
  mimeType: string;
  note?: string;
}

@Injectable()
export class FileReader {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly policy: Policy,
    private readonly db: FilesDb,
  ) {}

  async read(caller: Caller, typed: string, request: ChunkRequest): Promise<FileContent> {
    this.access.require(caller, 'file.read', 'read files');
    const file = await this.existing(caller, parseFilePath(typed));
    const path = formatPath(file.path);
    if (file.isDir) throw new Failure('invalid_argument', `${path} is a folder.`, 'Use list_files.');
    if (!this.access.canUseFile(caller, 'file.read', file.acl)) throw forbidden(caller, `read ${path}`);
    const { content, mimeType, mayBeDamaged } = await this.db.read(file.path);
    if (this.policy.hidesAnything && this.policy.mentionsHidden(content.toString()))
      throw forbidden(caller, `read ${path}`);
    const note = mayBeDamaged
      ? 'ioBroker replaced bytes that are not UTF-8. Writing this back would lose them.'
      : undefined;
    return { path, mimeType, ...chunkOf(content, request), note };
  }

  async exists(caller: Caller, typed: string): Promise<{ path: string; exists: boolean; isDir?: boolean }> {
    this.access.require(caller, 'file.read', 'read files');
    const path = parseFilePath(typed);
    const file = this.isStorage(caller, path.storage) ? await this.find(caller, path) : undefined;
    const exists = file !== undefined && this.access.canUseFile(caller, 'file.read', file.acl);
    return { path: formatPath(path), exists, isDir: exists ? file.isDir : undefined };
  }

  async list(caller: Caller, typed: string, cursor?: string): Promise<FileList> {
    this.access.require(caller, 'file.list', 'list files');
    const path = parsePath(typed);
    const all = path.storage
      ? await this.folderContents(caller, path)
      : this.storages(caller).map((file) => ({ file, isDir: true }));
    const [files, info] = pageOf(all, { cursor }, (file) => file);
    return { path: formatPath(path), files, ...info };
  }

  async find(caller: Caller, path: FilePath): Promise<ExistingFile | undefined> {
    this.checkStorage(caller, path);
    return this.db.find(path);
  }

  async existing(caller: Caller, path: FilePath): Promise<ExistingFile> {
    const file = await this.find(caller, path);
    if (!file)
      throw new Failure(
        'not_found',
        `There is no file or folder ${quote(formatPath(path))}.`,
        'See what there is with list_files.',
      );
    return file;
  }

  private async folderContents(caller: Caller, path: FilePath): Promise<FileView[]> {
    this.checkStorage(caller, path);
    if (path.name && !(await this.existing(caller, path)).isDir) {
      throw new Failure('invalid_argument', `${formatPath(path)} is a file.`, 'Use read_file.');
    }
    return (await this.db.list(path))
      .filter(({ isDir, acl }) => isDir || this.access.canUseFile(caller, 'file.list', acl))
      .map(({ file, isDir, stats, modifiedAt }) => ({
        file,
        isDir,
        size: isDir ? undefined : stats?.size,
        modified: modifiedAt,
      }));
  }

  private isStorage(caller: Caller, id: string): boolean {
    const entry = this.readGate.find(caller, id);
    return entry?.id === id && entry.type === 'meta';
  }

  private storages(caller: Caller): string[] {
    const metas = [...this.catalog.all()].filter(({ id, type }) => type === 'meta' && !id.startsWith('system.'));
    return metas
      .filter((entry) => this.access.canSee(caller, entry))
      .map(({ id }) => id)
      .sort();
  }

  private checkStorage(caller: Caller, { storage }: FilePath): void {
    if (this.isStorage(caller, storage)) return;
    throw new Failure(
      'not_found',
      `There is no file storage ${quote(storage)}.`,
      'Start the path with one of the candidates.',
      {
        candidates: this.storages(caller).slice(0, 50),
      },
    );
  }
}
