import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { attempt, Failure } from '../../common/failure.js';
import { isRecord, type JsonRecord, textOf } from '../../common/json.js';
import { type Key, type Wording, wording } from '../../i18n/wording.js';
import { Problem } from '../problem.js';
import { type Controller, FINGERPRINT, originOf, readToken, readUrl } from './controller.js';

const FORMAT_VERSION = 1;
const ABANDONED_LOCK_MS = 10_000;

/** The file as it stands, with whatever other programs keep in it. */
export interface Config extends JsonRecord {
  controllers: JsonRecord[];
}

export function defaultConfigPath(): string {
  const { XDG_CONFIG_HOME, APPDATA } = process.env;
  return join(XDG_CONFIG_HOME || APPDATA || join(homedir(), '.config'), 'iobroker-mcp', 'controllers.json');
}

export function controllerIn({ id, name, url, token, pin }: JsonRecord): Controller {
  const address = readUrl(textOf(url));
  // A pin names its origin, so that it lapses when another program or an editor changes the URL.
  const fingerprint = isRecord(pin) && pin.origin === originOf(address) ? textOf(pin.sha256) : undefined;
  return { id: textOf(id), name: textOf(name), url: address, token: readToken(textOf(token)), fingerprint };
}

function faultOf(entry: unknown, index: number, all: unknown[]): Wording | undefined {
  if (!isRecord(entry)) return wording('bridge.file.noObject');
  const missing = ['id', 'name', 'url'].find((key) => !textOf(entry[key]).trim());
  if (missing) return wording('bridge.file.needsText', { field: missing });
  if (typeof (entry.token ?? '') !== 'string') return wording('bridge.file.needsText', { field: 'token' });
  if (all.slice(0, index).some((other) => isRecord(other) && other.id === entry.id))
    return wording('bridge.file.idTwice');
  if (entry.pin && !(isRecord(entry.pin) && FINGERPRINT.test(textOf(entry.pin.sha256))))
    return wording('bridge.file.brokenPin');
  const controller = attempt(() => controllerIn(entry));
  return controller instanceof Problem ? controller.explanation.why : undefined;
}

function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException).code;
}

async function whileLocked<T>(lock: string, work: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      await writeFile(lock, '', { flag: 'wx' });
      break;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
      const held = await stat(lock).catch(() => undefined);
      if (held && Math.abs(Date.now() - held.mtimeMs) > ABANDONED_LOCK_MS) await rm(lock, { force: true });
      await pause(20);
    }
  }
  return work().finally(() => rm(lock, { force: true }));
}

/** Read afresh for each use and changed under a lock, because several bridges may share it. */
export class ConfigFile {
  constructor(readonly path: string) {}

  read(): Config {
    const config = this.parse(this.text());
    if (!isRecord(config) || !Array.isArray(config.controllers)) throw this.unusable(wording('bridge.file.noList'));
    if (Number(config.version) > FORMAT_VERSION) throw this.unusable(wording('bridge.file.newer'), 'bridge.do.update');
    const faults = config.controllers.map(faultOf);
    const index = faults.findIndex(Boolean);
    if (index >= 0) throw this.unusable(wording('bridge.file.entry', { number: index + 1, fault: faults[index] }));
    return config as Config;
  }

  async update<T>(change: (config: Config) => T): Promise<T> {
    const target = await realpath(this.path).catch(() => this.path);
    const draft = `${target}.${randomUUID()}.tmp`;
    try {
      await mkdir(dirname(target), { recursive: true, mode: 0o700 });
      return await whileLocked(`${target}.lock`, async () => {
        const config = this.read();
        const result = change(config);
        const text = JSON.stringify({ version: FORMAT_VERSION, ...config }, null, 2);
        await writeFile(draft, `${text}\n`, { mode: 0o600, flag: 'wx', flush: true });
        await rename(draft, target);
        return result;
      });
    } catch (error) {
      await rm(draft, { force: true }).catch(() => {});
      if (error instanceof Failure) throw error;
      throw this.unusable(wording('bridge.file.unwritable', { code: codeOf(error) }), 'bridge.do.checkFile');
    }
  }

  private text(): string {
    try {
      return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(this.path));
    } catch (error) {
      const code = codeOf(error);
      if (code === 'ENOENT') return '';
      if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') throw this.unusable(wording('bridge.file.notUtf8'));
      throw this.unusable(wording('bridge.file.unreadable', { code }), 'bridge.do.checkFile');
    }
  }

  private parse(text: string): unknown {
    try {
      return text.trim() ? JSON.parse(text) : { controllers: [], activeControllerId: null };
    } catch (error) {
      // The parser's own message quotes the file, tokens and all.
      const position = /at position (\d+)/.exec((error as Error).message)?.[1];
      const line = position && text.slice(0, Number(position)).split('\n').length;
      throw this.unusable(wording(line ? 'bridge.file.noJsonInLine' : 'bridge.file.noJson', { line }));
    }
  }

  private unusable(reason: Wording, remedy: Key = 'bridge.do.repair'): Problem {
    const why = wording('bridge.why.unusableFile', { path: this.path, reason });
    return new Problem('unavailable', { why, remedy: wording(remedy) });
  }
}
