import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOST_NAME } from './configuration.js';
import { writeJson } from './files.js';

export interface Seed {
  objects?: readonly ioBroker.AnyObject[];
  /** Acknowledged and of good quality, unless stated otherwise. */
  states?: Record<string, Partial<ioBroker.State>>;
  /** Merged into `common` of `system.config`. */
  systemConfig?: Partial<ioBroker.SystemConfigCommon>;
  /** The content of the active adapter repository, by adapter name. */
  repository?: Record<string, unknown>;
}

const ADMIN = 'system.user.admin';
const OBJECT_ACL = { owner: ADMIN, ownerGroup: 'system.group.administrator', object: 0x664 } as const;
const STATE_ACL = { ...OBJECT_ACL, state: 0x664 };

/** The instance that an id belongs to, as the `from` of a write names it. */
export function writerOf(id: string): string {
  const instance = /^(?!alias\.|scene\.)[a-z][\w-]*\.\d+(?=\.)/.exec(id)?.[0];
  return instance ? `system.adapter.${instance}` : `system.host.${HOST_NAME}`;
}

export function readDatabase<Value>(file: string): Map<string, Value> {
  const lines = readFileSync(file, 'utf8').trim().split('\n');
  return new Map(lines.map((line) => JSON.parse(line) as { k: string; v: Value }).map(({ k, v }) => [k, v]));
}

function editDatabase<Value>(file: string, edit: (entries: Map<string, Value>) => void): void {
  const entries = readDatabase<Value>(file);
  edit(entries);
  writeFileSync(file, [...entries].map(([k, v]) => `${JSON.stringify({ k, v })}\n`).join(''));
}

/** Writes straight into the database files of a stopped controller, which takes no time even for a large home. */
export function seedDatabases(dataFolder: string, seed: Seed): void {
  const { objects = [], states = {}, systemConfig, repository = {} } = seed;
  const ts = Date.now();
  // With a file as its link, not even a forced update of the repository leaves the machine.
  const link = join(dataFolder, 'repository.json');
  writeJson(link, repository);

  editDatabase<object>(join(dataFolder, 'objects.jsonl'), (entries) => {
    const { common } = entries.get('system.config') as ioBroker.SystemConfigObject;
    Object.assign(common, { diag: 'none', defaultNewAcl: { ...STATE_ACL, file: 0x664 } }, systemConfig);
    const repositories = entries.get('system.repositories') as ioBroker.Object;
    repositories.native = { repositories: { stable: { link, json: repository, time: new Date(ts).toISOString() } } };
    for (const object of objects) {
      const acl = object.type === 'state' ? STATE_ACL : OBJECT_ACL;
      entries.set(object._id, { acl, from: writerOf(object._id), user: ADMIN, ts, ...object });
    }
  });
  editDatabase<Partial<ioBroker.State>>(join(dataFolder, 'states.jsonl'), (entries) => {
    for (const [id, state] of Object.entries(states)) {
      entries.set(id, { ack: true, q: 0, ts, lc: state.ts ?? ts, from: writerOf(id), user: ADMIN, ...state });
    }
  });
}
