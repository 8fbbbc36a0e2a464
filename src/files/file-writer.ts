import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { WriteGate } from '../changes/write-gate.js';
import { Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { type ExistingFile, type FilePath, FilesDb, formatPath } from '../iobroker/files-db.js';
import { childPath, parseFilePath } from './file-path.js';
import { FileReader } from './file-reader.js';

/** Node skips what is not base64 without a word, which would store a damaged file. */
function fromBase64(text: string): Buffer {
  const compact = text.replace(/^data:[^,]{0,100};base64,|\s/g, '');
  if (/^[\w+/-]*={0,2}$/.test(compact) && compact.replaceAll('=', '').length % 4 !== 1)
    return Buffer.from(compact, 'base64');
  throw new Failure('invalid_argument', 'The content is not valid base64.', 'Encode it, or leave base64 off for text.');
}

function inTheWay(file: ExistingFile): Failure {
  return new Failure(
    'already_exists',
    `${formatPath(file.path)} exists already, as a ${file.isDir ? 'folder' : 'file'}.`,
    'Choose another path, or delete it first.',
  );
}

@Injectable()
export class FileWriter {
  constructor(
    private readonly reader: FileReader,
    private readonly db: FilesDb,
    private readonly writeGate: WriteGate,
  ) {}

  async write(
    caller: Caller,
    typed: string,
    text: string,
    base64: boolean,
    force: boolean,
  ): Promise<{ path: string; size: number; replaced: boolean }> {
    const path = parseFilePath(typed);
    const content = base64 ? fromBase64(text) : Buffer.from(text);
    const replaces = await this.occupant(caller, path);
    if (replaces?.isDir) throw inTheWay(replaces);
    await this.writeGate.commit(caller, [{ kind: 'file', path, content, replaces }], { mayLose: force });
    return { path: formatPath(path), size: content.length, replaced: replaces !== undefined };
  }

  async makeFolder(caller: Caller, typed: string): Promise<{ path: string }> {
    const path = parseFilePath(typed);
    const existing = await this.occupant(caller, path);
    if (existing && !existing.isDir) throw inTheWay(existing);
    if (!existing) await this.writeGate.commit(caller, [{ kind: 'folder', path }]);
    return { path: formatPath(path) };
  }

  async delete(
    caller: Caller,
    typed: string,
    recursive: boolean,
    force: boolean,
  ): Promise<{ path: string; deleted: boolean }> {
    const file = await this.reader.existing(caller, parseFilePath(typed));
    const contents = await this.contentsOf(file);
    if (contents.length > 0 && !recursive) {
      throw new Failure(
        'invalid_argument',
        `${formatPath(file.path)} is a folder with ${contents.length} entries.`,
        'Set recursive to delete them too.',
      );
    }
    await this.writeGate.commit(
      caller,
      [...contents.reverse(), file].map((doomed) => ({ kind: 'file-delete', file: doomed })),
      { mayLose: force },
    );
    return { path: formatPath(file.path), deleted: true };
  }

  async rename(caller: Caller, typedFrom: string, typedTo: string): Promise<{ path: string }> {
    const file = await this.reader.existing(caller, parseFilePath(typedFrom));
    const to = parseFilePath(typedTo);
    if (to.storage !== file.path.storage || to.name.startsWith(`${file.path.name}/`)) {
      throw new Failure(
        'invalid_argument',
        `new_path must be in ${file.path.storage}, and not inside the folder that moves.`,
        'Choose another new_path.',
      );
    }
    const existing = await this.occupant(caller, to);
    if (existing) throw inTheWay(existing);
    await this.writeGate.commit(caller, [{ kind: 'file-rename', file, contents: await this.contentsOf(file), to }]);
    return { path: formatPath(to) };
  }

  /** What stands at the path. A file where one of its folders would have to be is an error. */
  private async occupant(caller: Caller, { storage, name }: FilePath): Promise<ExistingFile | undefined> {
    let found: ExistingFile | undefined = { path: { storage, name: '' }, isDir: true };
    for (const segment of name.split('/')) {
      if (!found) return undefined;
      if (!found.isDir) throw inTheWay(found);
      found = await this.reader.find(caller, childPath(found.path, segment));
    }
    return found;
  }

  /** Everything inside a folder, each folder before what it holds. */
  private async contentsOf(root: ExistingFile): Promise<ExistingFile[]> {
    const files = [root];
    for (const folder of files) {
      if (!folder.isDir) continue;
      for (const { file, isDir, acl } of await this.db.list(folder.path)) {
        files.push({ path: childPath(folder.path, file), isDir, acl: isDir ? undefined : acl });
      }
      if (files.length > LIMITS.filesPerChange) {
        throw new Failure(
          'too_large',
          `${formatPath(root.path)} holds more than ${LIMITS.filesPerChange} entries.`,
          'Work on its subfolders one by one.',
        );
      }
    }
    return files.slice(1);
  }
}
