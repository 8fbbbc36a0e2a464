import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { IoBrokerHost } from './host.js';

/** How the names of the controller's archives end, whoever has asked for them. */
export const ARCHIVE_ENDING = '_backupiobroker.tar.gz';

export interface Archive {
  name: string;
  at: number;
  bytes: number;
}

/** This host's `backups` folder. No host command lists it. Nothing here opens an archive: it holds every secret. */
@Injectable()
export class BackupFolder {
  constructor(private readonly host: IoBrokerHost) {}

  async archives(): Promise<Archive[]> {
    const folder = join(this.host.controllerFolder, '../../backups');
    const names = await readdir(folder).catch((): string[] => []);
    const found = names
      .filter((name) => name.endsWith(ARCHIVE_ENDING))
      .map((name) =>
        stat(join(folder, name)).then(
          ({ mtimeMs, size }) => ({ name, at: Math.round(mtimeMs), bytes: size }),
          () => [],
        ),
      );
    return (await Promise.all(found)).flat();
  }
}
