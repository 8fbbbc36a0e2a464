import { Injectable } from '@nestjs/common';
import { Access } from '../../access/access.js';
import type { Caller } from '../../access/caller.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Gaps } from '../../common/gaps.js';
import { isRecord, jsonOrUndefined } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { FileReader } from '../../files/file-reader.js';
import { type ExistingFile, FilesDb, formatPath } from '../../iobroker/files-db.js';
import { idsInView } from '../../references/ids-in-text.js';

const STORAGES = ['vis.0', 'vis-2.0'];
const VIEWS_FILE = 'vis-views.json';

interface Project {
  file: ExistingFile;
  text: string;
}

export interface ViewUsage {
  file: string;
  view: string;
  widgets: string[];
  ids: string[];
}

/** The views of vis and vis-2, which keep each project in one file. */
@Injectable()
export class VisProjects {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly files: FileReader,
    private readonly db: FilesDb,
  ) {}

  async using(caller: Caller, root: string, covers: (id: string) => boolean, gaps: Gaps): Promise<ViewUsage[]> {
    const usages: ViewUsage[] = [];
    for await (const { file, text } of this.all(caller, gaps)) {
      if (!text.includes(root)) continue;
      const views = jsonOrUndefined(text.trim());
      if (!isRecord(views)) gaps.add('vis views', `${formatPath(file.path)} is not valid JSON.`);
      else usages.push(...Object.entries(views).flatMap((view) => this.inView(formatPath(file.path), view, covers)));
    }
    return usages;
  }

  async *all(caller: Caller, gaps: Gaps): AsyncGenerator<Project> {
    for (const storage of STORAGES.filter((id) => this.catalog.get(id))) {
      const listing = await gaps.tolerate('vis views', () => this.files.list(caller, storage));
      const folders = listing?.files.filter(({ isDir }) => isDir) ?? [];
      if (folders.length > LIMITS.visProjects)
        gaps.add('vis views', `Only the first ${LIMITS.visProjects} projects of ${storage} were read.`);
      for (const { file: folder } of folders.slice(0, LIMITS.visProjects)) {
        const project = await gaps.tolerate('vis views', () => this.read(caller, storage, folder, gaps));
        if (project) yield project;
      }
    }
  }

  private async read(caller: Caller, storage: string, folder: string, gaps: Gaps): Promise<Project | undefined> {
    const file = (await this.db.list({ storage, name: folder })).find((other) => other.file === VIEWS_FILE);
    if (!file || file.isDir) return undefined;
    const path = { storage, name: `${folder}/${VIEWS_FILE}` };
    if (!this.access.canUseFile(caller, 'file.read', file.acl))
      gaps.add('vis views', `You may not read every project of ${storage}.`);
    else if ((file.stats?.size ?? 0) > LIMITS.visProjectBytes)
      gaps.add('vis views', `${storage}/${folder} is larger than ${LIMITS.visProjectBytes} bytes.`);
    else return { file: { path, isDir: false, acl: file.acl }, text: (await this.db.read(path)).content.toString() };
    return undefined;
  }

  private inView(file: string, [view, content]: [string, unknown], covers: (id: string) => boolean): ViewUsage[] {
    if (!isRecord(content)) return [];
    const widgets = Object.entries(isRecord(content.widgets) ? content.widgets : {})
      .map(([name, widget]) => ({ name, ids: idsInView(this.catalog, widget).filter(covers) }))
      .filter(({ ids }) => ids.length > 0);
    const ids = new Set([
      ...idsInView(this.catalog, content.settings).filter(covers),
      ...widgets.flatMap(({ ids }) => ids),
    ]);
    const names = widgets.slice(0, LIMITS.detailsPerUsage).map(({ name }) => name);
    return ids.size > 0 ? [{ file, view, widgets: names, ids: [...ids] }] : [];
  }
}
