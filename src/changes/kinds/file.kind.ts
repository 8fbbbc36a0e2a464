import { posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import { hashOf } from '../../common/hash.js';
import { LIMITS } from '../../common/limits.js';
import { DatabaseWriter } from '../../iobroker/database-writer.js';
import { type ExistingFile, type FilePath, FilesDb, formatPath } from '../../iobroker/files-db.js';
import type { Change, FileChange } from '../change.js';
import type { Effect, Impact } from '../effect.js';
import type { FileImage, FileStep, Step } from '../step.js';
import { type Kind, overtaken, type Reversal, sidesOf } from './kind.js';

const isSame = (a: FileImage | null, b: FileImage | null): boolean =>
  a && b && a !== 'folder' && b !== 'folder' ? a.hash === b.hash : a === b;

function imageOf(content: Buffer): Exclude<FileImage, 'folder'> {
  return { size: content.length, hash: hashOf(content) };
}

function stepAt(path: FilePath, before: FileImage | null, after: FileImage | null, irreversible?: string): FileStep {
  return { kind: 'file', id: formatPath(path), path, before, after, irreversible };
}

/** The files that a change takes away or overwrites, and the path at which it puts a new one. */
function placesOf(change: FileChange): [existing: ExistingFile[], fresh?: FilePath] {
  if (change.kind === 'file-rename') return [[change.file, ...change.contents], change.to];
  if (change.kind === 'file-delete') return [[change.file]];
  return change.kind === 'file' && change.replaces ? [[change.replaces]] : [[], change.path];
}

function movedTo({ file, to }: Extract<FileChange, { kind: 'file-rename' }>, { name }: FilePath): FilePath {
  return { ...to, name: to.name + name.slice(file.path.name.length) };
}

@Injectable()
export class FileKind implements Kind<FileChange, FileStep> {
  readonly changes: FileChange['kind'][] = ['file', 'file-delete', 'file-rename', 'folder'];
  readonly steps = ['file' as const];
  readonly configures = true;

  constructor(
    private readonly db: FilesDb,
    private readonly writer: DatabaseWriter,
  ) {}

  subjectOf(change: FileChange): string {
    return formatPath('file' in change ? change.file.path : change.path);
  }

  impactsOf(change: FileChange): Impact[] {
    const [files, fresh] = placesOf(change);
    const right = change.kind === 'file-delete' ? 'delete' : 'write';
    const effects = files.map((existing): Effect => ({ kind: 'file', right, path: existing.path, existing }));
    return [{ effects: fresh ? [...effects, { kind: 'file', right, path: fresh }] : effects }];
  }

  async capture(changes: FileChange[]): Promise<Step[][]> {
    const allowance = { bytes: LIMITS.undoFileBytes };
    const vacated = new Set<string>();
    const captured: Step[][] = [];
    for (const change of changes) {
      const [files, fresh] = placesOf(change);
      if (fresh && !vacated.has(formatPath(fresh)) && (await this.db.find(fresh))) throw overtaken(formatPath(fresh));
      const removals: FileStep[] = [];
      for (const file of files) removals.push(await this.removal(file, allowance));
      for (const { id } of removals) vacated.add(id);
      captured.push(this.stepsOf(change, removals, fresh ? await this.newFoldersAbove(fresh) : []));
    }
    return captured;
  }

  async apply(change: FileChange, user: string): Promise<void> {
    if (change.kind === 'file') return this.writer.writeFile(change.path, change.content, user);
    if (change.kind === 'folder') return this.writer.makeFolder(change.path);
    if (change.kind === 'file-delete') return this.writer.deleteFile(change.file.path);
    const [files] = placesOf(change);
    for (const file of files)
      await (file.isDir
        ? this.writer.makeFolder(movedTo(change, file.path))
        : this.writer.moveFile(file, movedTo(change, file.path)));
    for (const { path, isDir } of files.reverse()) if (isDir) await this.writer.deleteFile(path);
  }

  async reverse(steps: FileStep[]): Promise<Reversal[]> {
    const deleted = new Set<string>();
    const reversals: Reversal[] = [];
    for (const step of steps) reversals.push(await this.reversalOf(step, deleted));
    return reversals;
  }

  describe(step: FileStep): [unknown, unknown] {
    return sidesOf<FileImage>(step, (image) => (image === 'folder' ? image : `${image.size} bytes`));
  }

  private stepsOf(change: FileChange, removals: FileStep[], folders: FileStep[]): FileStep[] {
    if (change.kind === 'file-delete') return removals;
    if (change.kind !== 'file-rename') {
      const after = change.kind === 'file' ? imageOf(change.content) : 'folder';
      return [...folders, { ...(removals[0] ?? stepAt(change.path, null, null)), after }];
    }
    // Undo must never delete the new file without being able to bring the old one back.
    const irreversible = removals.find((step) => step.irreversible)?.irreversible;
    const arrivals = removals.map(({ path, before }) =>
      stepAt(
        movedTo(change, path),
        null,
        before === 'folder' || !before ? before : { size: before.size, hash: before.hash },
      ),
    );
    return [...folders, ...arrivals, ...removals.reverse()].map((step) => ({ ...step, irreversible }));
  }

  /** `allowance` is what is left of the bytes that one action may keep. */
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
    return !folder.name || (await this.db.find(folder))
      ? []
      : [...(await this.newFoldersAbove(folder)), stepAt(folder, null, 'folder')];
  }

  /** `deleted` collects the paths that the reversal has taken away so far. */
  private async reversalOf({ id, path, before, after }: FileStep, deleted: Set<string>): Promise<Reversal> {
    const file = await this.db.find(path);
    const present = !file ? null : file.isDir ? 'folder' : imageOf((await this.db.read(path)).content);
    if (isSame(present, before)) return {};
    const hasConflict = !isSame(present, after);
    if (file?.isDir && (await this.db.list(path)).some((child) => !deleted.has(`${id}/${child.file}`)))
      return { hasConflict, notUndone: 'The folder holds other files by now.' };
    const changes: Change[] = [];
    if (file && (!before || before === 'folder' || file.isDir)) {
      changes.push({ kind: 'file-delete', file });
      deleted.add(id);
    }
    if (before === 'folder') changes.push({ kind: 'folder', path });
    else if (before)
      changes.push({
        kind: 'file',
        path,
        content: Buffer.from(before.content ?? '', 'base64'),
        replaces: file?.isDir ? undefined : file,
      });
    return { changes, hasConflict };
  }
}
