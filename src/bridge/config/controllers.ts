import { randomUUID } from 'node:crypto';
import { Failure } from '../../common/failure.js';
import { type JsonRecord, textOf } from '../../common/json.js';
import { wording } from '../../i18n/wording.js';
import { Problem } from '../problem.js';
import { type Config, type ConfigFile, controllerIn } from './config-file.js';
import { type Controller, FINGERPRINT, originOf, present, readName, readToken, readUrl, tidy } from './controller.js';

interface Fields {
  name: string;
  url: string;
  /** When editing, undefined keeps the stored one. */
  token?: string;
}

function keyOf(name: unknown): string {
  return tidy(textOf(name)).toLowerCase();
}

function entryOf(config: Config, id: string): JsonRecord {
  const entry = config.controllers.find((candidate) => candidate.id === id);
  if (!entry)
    throw new Problem('not_found', { why: wording('bridge.why.removed'), remedy: wording('bridge.do.addAgain') });
  return entry;
}

function assertUnused(config: Config, name: string, ownId?: string): void {
  if (config.controllers.some((entry) => entry.id !== ownId && keyOf(entry.name) === keyOf(name)))
    throw new Problem('already_exists', {
      field: 'name',
      why: wording('bridge.why.nameTaken'),
      remedy: wording('bridge.do.chooseName'),
    });
}

/** The stored controllers, and which of them this process talks to. */
export class Controllers {
  /** Taken from the file only once: a switch in another bridge must not send this one's writes to another building. */
  private selection?: { id: unknown };

  constructor(readonly file: ConfigFile) {}

  all(): Controller[] {
    const config = this.file.read();
    this.selection ??= { id: config.activeControllerId };
    return config.controllers.map(controllerIn);
  }

  selected(): Controller | undefined {
    return this.all().find(({ id }) => id === this.selection?.id);
  }

  byId(id: string): Controller {
    return controllerIn(entryOf(this.file.read(), id));
  }

  named(name: string): Controller {
    const all = this.all();
    const exact = all.filter((controller) => controller.name === name);
    const [match, another] = exact.length > 0 ? exact : all.filter((other) => keyOf(other.name) === keyOf(name));
    if (another) throw new Failure('ambiguous', 'Several controllers have that name.', 'Rename one on the setup page.');
    if (match) return match;
    const candidates = all.map((controller) => present(controller).name);
    throw new Failure('not_found', 'No controller has that name.', 'Take one of the candidates.', { candidates });
  }

  async select(id: string): Promise<void> {
    await this.file.update((config) => (config.activeControllerId = entryOf(config, id).id));
    this.selection = { id };
  }

  /** The very first controller is selected too. */
  async add({ name, url, token = '' }: Fields): Promise<Controller> {
    const entry = { id: randomUUID(), name: readName(name), url: readUrl(url), token: readToken(token) };
    const isFirst = await this.file.update((config) => {
      assertUnused(config, entry.name);
      if (config.controllers.push(entry) === 1) config.activeControllerId = entry.id;
      return config.controllers.length === 1;
    });
    if (isFirst) this.selection = { id: entry.id };
    return entry;
  }

  edit(id: string, fields: Fields): Promise<void> {
    const name = readName(fields.name);
    return this.file.update((config) => {
      const entry = entryOf(config, id);
      const before = controllerIn(entry);
      const url = fields.url === present(before).url ? before.url : readUrl(fields.url);
      assertUnused(config, name, id);
      if (originOf(url) !== originOf(before.url)) {
        if (before.token && fields.token === undefined)
          throw new Problem('conflict', {
            field: 'token',
            why: wording('bridge.why.tokenOfOldAddress'),
            remedy: wording('bridge.do.enterToken'),
          });
        delete entry.pin;
      }
      Object.assign(entry, { name, url, token: readToken(fields.token ?? before.token) });
    });
  }

  /** Only the setup page calls this, with the origin and fingerprint that the person saw. */
  pin(id: string, origin: string, sha256: string): Promise<void> {
    return this.file.update((config) => {
      const entry = entryOf(config, id);
      if (originOf(controllerIn(entry).url) !== origin || !FINGERPRINT.test(sha256))
        throw new Problem('invalid_value', {
          why: wording('bridge.why.otherAddress'),
          remedy: wording('bridge.do.testAgain'),
        });
      entry.pin = { origin, sha256 };
    });
  }

  /** Forgets only the certificate that the person was asked about. */
  unpin(id: string, sha256: string): Promise<void> {
    return this.file.update((config) => {
      const entry = entryOf(config, id);
      const { fingerprint = sha256 } = controllerIn(entry);
      if (fingerprint !== sha256)
        throw new Problem('conflict', {
          why: wording('bridge.why.pinnedAnew'),
          remedy: wording('bridge.do.lookAgain'),
        });
      delete entry.pin;
    });
  }

  deleteToken(id: string): Promise<void> {
    return this.file.update((config) => {
      entryOf(config, id).token = '';
    });
  }

  remove(id: string): Promise<void> {
    return this.file.update((config) => {
      config.controllers = config.controllers.filter((entry) => entry.id !== id);
      if (config.activeControllerId === id) config.activeControllerId = null;
    });
  }
}
