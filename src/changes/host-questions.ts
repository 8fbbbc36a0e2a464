import { isDeepStrictEqual } from 'node:util';
import { maskObject, maskText } from '../access/secrets.js';
import { hashOf } from '../common/hash.js';
import { isRecord, type JsonRecord, textOf } from '../common/json.js';
import { abbreviate, oneLine } from '../common/text.js';
import { wording } from '../i18n/wording.js';
import type { GuardedChange } from '../journal/approvals.js';
import { type Effect, effectsOf, type Impact } from './effect.js';

const VALUE_CHARACTERS = 500;
const CODE_CHARACTERS = 3000;
// They say whether and when an instance runs, and how it is shown. Any other key can bear on what is installed or run.
const HARMLESS = /^common\.(?:enabled|loglevel|schedule|restartSchedule|tier|title|titleLang|desc|icon|color)(?:\.|$)/;

const shown = (value: unknown): string => abbreviate(JSON.stringify(value ?? null), VALUE_CHARACTERS);

function leavesOf(value: unknown, path: string): [string, unknown][] {
  if (!isRecord(value)) return value === null || value === undefined ? [] : [[path, value]];
  return Object.entries(value).flatMap(([key, child]) => leavesOf(child, `${path}.${key}`));
}

function settingsOf({ common, native }: JsonRecord): Map<string, unknown> {
  return new Map([...leavesOf(common, 'common'), ...leavesOf(native, 'native')]);
}

/** Every setting of an instance that differs, by its path, as `before → after` with secrets masked. */
export function changedSettings(before: ioBroker.Object, after: ioBroker.Object): [path: string, change: string][] {
  const [was, is] = [settingsOf({ ...before }), settingsOf({ ...after })];
  const [wasMasked, isMasked] = [settingsOf(maskObject(before)), settingsOf(maskObject(after))];
  return [...new Set([...was.keys(), ...is.keys()])]
    .filter((path) => !HARMLESS.test(path) && !isDeepStrictEqual(was.get(path), is.get(path)))
    .map((path) => [path, `${shown(wasMasked.get(path))} → ${shown(isMasked.get(path))}`]);
}

/** What configuring an instance by editing its object must be approved as. */
export function reconfiguring(before: ioBroker.Object | undefined, after: ioBroker.Object): Effect[] {
  const { _id: id, type, common, native } = after;
  const changed = before && ['instance', 'adapter', 'host'].includes(type) ? changedSettings(before, after) : [];
  if (changed.length === 0) return [];
  const changes = oneLine(changed.map(([path, change]) => `${path}: ${change}`).join('; '));
  const question = {
    key: `${id} ${hashOf(JSON.stringify([common, native]))}`,
    wording: wording('job.configure.question', { instance: id.replace('system.adapter.', ''), changes }),
  };
  return [{ kind: 'reconfigure', question }];
}

function onCode({ cause }: Impact): GuardedChange {
  const [id, content] = 'command' in cause! ? [cause.command.entry.id, cause.command.value] : [cause!.id, cause!.saved];
  const [, common] = Array.isArray(content) ? (content as JsonRecord[]) : [];
  const code = textOf(common?.source) || JSON.stringify(common?.alias ?? content ?? null);
  return {
    key: `${id} ${hashOf(JSON.stringify(content ?? null))}`,
    wording: wording('guard.code', {
      id,
      length: code.length,
      code: oneLine(abbreviate(maskText(code), CODE_CHARACTERS)),
    }),
  };
}

/** With upkeep on, all that runs code on a host needs a person, whichever tool asks and whatever `guarding` says. */
export function questionsOnHost(impacts: Impact[]): GuardedChange[] {
  return impacts.flatMap((impact) => [
    ...effectsOf(impact.effects, 'reconfigure').map(({ question }) => question),
    ...effectsOf(impact.effects, 'upkeep').flatMap(({ question }) => question ?? []),
    ...(effectsOf(impact.effects, 'code').length > 0 ? [onCode(impact)] : []),
  ]);
}
