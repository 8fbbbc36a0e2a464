import { Injectable } from '@nestjs/common';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { isRecord, jsonOrUndefined, numberOf, textOf, textsOf } from '../common/json.js';
import { ARCHIVE_ENDING, BackupFolder } from '../iobroker/backup-folder.js';
import { StatesDb } from '../iobroker/states-db.js';

export interface Backup {
  name: string;
  at: number;
  /** Known only for an archive in this host's folder. */
  bytes?: number;
  /** Where backitup says that it has put it. */
  storedIn?: string[];
}

/** One line of backitup's history. */
export interface BackitupRun extends Backup {
  error?: string;
}

/** Which backups there are. It knows nothing of rights. */
@Injectable()
export class Backups {
  constructor(
    private readonly catalog: Catalog,
    private readonly folder: BackupFolder,
    private readonly states: StatesDb,
  ) {}

  /** Newest first. What backitup has made on another host, or has moved away, is known only by its word. */
  async list(): Promise<Backup[]> {
    const archives = await this.folder.archives();
    const runs = (await Promise.all(this.backitups().map((instance) => this.runsOf(instance)))).flat();
    const told = new Map<string, Backup>(runs.filter(({ error }) => !error).map((run) => [run.name, run]));
    for (const archive of archives) told.set(archive.name, { ...told.get(archive.name), ...archive });
    return [...told.values()].sort((a, b) => b.at - a.at);
  }

  backitups(): Entry[] {
    return this.catalog.below('system.adapter.backitup').filter(({ type }) => type === 'instance');
  }

  /** Those that backed up ioBroker itself, newest first. */
  async runsOf(instance: Entry): Promise<BackitupRun[]> {
    const id = `${instance.id.replace('system.adapter.', '')}.history.json`;
    const history = jsonOrUndefined(textOf((await this.states.getMany([id])).get(id)?.val));
    return [history]
      .flat()
      .filter(isRecord)
      .filter(({ name }) => textOf(name).endsWith(ARCHIVE_ENDING))
      .map(({ name, timestamp, storage, error }) => ({
        name: textOf(name),
        at: numberOf(timestamp) ?? 0,
        storedIn: textsOf([storage].flat()),
        error: error === 'none' ? undefined : textOf(error) || 'unknown',
      }));
  }
}
