import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import { LIMITS } from '../../common/limits.js';
import { type FilePath, FilesDb } from '../../iobroker/files-db.js';
import { type ExistingFile, type FileChange, formatPath } from '../change.js';
import type { FileImage, FileStep } from './step.js';

function imageOf(content: Buffer): Exclude<FileImage, 'folder'> {
  return { size: content.length, hash: createHash('sha256').update(content).digest('base64url') };
}

function stepAt(path: FilePath, before: FileImage | null, after: FileImage | null, irreversible?: string): FileStep {
  return { kind: 'file', id: formatPath(path), path, before, after, irreversible };
}

/** Files and folders as they are, and as a change would leave them. */
@Injectable()
export class FileImages {
  constructor(private readonly db: FilesDb) {}

  async find(path: FilePath): Promise<ExistingFile | undefined> {
    const { dir, base } = posix.parse(path.name);
    const found = (await this.db.list({ storage: path.storage, name: dir })).find(({ file }) => file === base);
    return found && { path, isDir: found.isDir, acl: found.isDir ? undefined : found.acl };
  }

  async present(file: ExistingFile | undefined): Promise<FileImage | null> {
    if (!file) return null;
    return file.isDir ? 'folder' : imageOf((await this.db.read(file.path)).content);
  }

  /** `allowance` is what is left of the bytes that one action may keep. */
  async stepsFor(change: FileChange, allowance: { bytes: number }): Promise<FileStep[]> {
    switch (change.kind) {
      case 'file':
        if (change.replaces)
          return [{ ...(await this.removal(change.replaces, allowance)), after: imageOf(change.content) }];
        return [...(await this.newFoldersAbove(change.path)), stepAt(change.path, null, imageOf(change.content))];
      case 'folder':
        return [...(await this.newFoldersAbove(change.path)), stepAt(change.path, null, 'folder')];
      case 'file-delete':
        return [await this.removal(change.file, allowance)];
      case 'file-rename': {
        const removals: FileStep[] = [];
        for (const file of [change.file, ...change.contents]) removals.push(await this.removal(file, allowance));
        // Undo must never delete the new file without being able to bring the old one back.
        const irreversible = removals.find((step) => step.irreversible)?.irreversible;
        const arrivals = removals.map(({ path, before }) => {
          const to = { ...change.to, name: change.to.name + path.name.slice(change.file.path.name.length) };
          return stepAt(to, null, before === 'folder' || !before ? before : { size: before.size, hash: before.hash });
        });
        return [...(await this.newFoldersAbove(change.to)), ...arrivals, ...removals.reverse()].map((step) => ({
          ...step,
          irreversible,
        }));
      }
    }
  }

  private async removal({ path, isDir }: ExistingFile, allowance: { bytes: number }): Promise<FileStep> {
    if (isDir) return stepAt(path, 'folder', null);
    const { content, mayBeDamaged } = await this.db.read(path);
    if (mayBeDamaged) return stepAt(path, imageOf(content), null, 'ioBroker cannot read its bytes back exactly.');
    if (content.length > allowance.bytes)
      return stepAt(
        path,
        imageOf(content),
        null,
        `Only ${LIMITS.undoFileBytes / 1024 ** 2} MB of files are kept for one action.`,
      );
    allowance.bytes -= content.length;
    return stepAt(path, { ...imageOf(content), content: content.toString('base64') }, null);
  }

  private async newFoldersAbove({ storage, name }: FilePath): Promise<FileStep[]> {
    const folder = { storage, name: posix.parse(name).dir };
    return !folder.name || (await this.find(folder))
      ? []
      : [...(await this.newFoldersAbove(folder)), stepAt(folder, null, 'folder')];
  }
}
