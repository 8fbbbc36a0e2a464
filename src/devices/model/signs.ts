import type { Entry } from '../../catalog/entry.js';
import { lineage, parentId } from '../../common/ids.js';
import { textOf } from '../../common/json.js';
import { fold } from '../../common/text.js';
import { wording } from '../../i18n/wording.js';
import { dialectOf } from '../dialects/index.js';
import type { Claim } from './claims.js';
import type { DeviceType } from './device-types.js';
import type { Evidence } from './evidence.js';
import { isOwnTree, keyWords, type Purpose } from './vocabulary.js';

interface Sign {
  type: DeviceType;
  adapter: RegExp;
  role: RegExp;
  /** In the words of a state's key, or of the id of a branch above it. */
  key: RegExp;
  label?: RegExp;
}

const SIGNS: Sign[] = [
  {
    type: 'alarm_system',
    adapter: /^(?:alarm|ajax[\w-]*|lupusec|egardia|secvest)\.\d+\./,
    role: /^(?:switch|level|button|action)\.(?:[\w.]+\.)?(?:alarm|security)$/,
    key: /\b(?:disarm|armed|arm (?:state|mode|away|home)|alarm (?:control )?panel|unscharf)\b/,
    label: /^(?:disarm(?:ed)?|unscharf)$/,
  },
  {
    type: 'lock',
    adapter: /^(?:nuki[\w-]*|tedee|loqed)\.\d+\.|^doorbird\.\d+\.Relays\./,
    role: /^(?:switch|level|button|action)\.(?:[\w.]+\.)?(?:lock|door)\b/,
    key: /\b(?:unlock|unlatch|door ?lock|door opener|lock action|pull latch|turoffner|open door)\b/,
    label: /^(?:unlatch|unsecured)$/,
  },
  {
    type: 'gate',
    adapter: /^myq\.\d+\./,
    role: /^(?:switch|level|button|action)\.(?:[\w.]+\.)?(?:gate|garage)\b/,
    key: /\b(?:garage ?door|garagentor|barrier|door command)\b/,
  },
];

/** A lock on the device's own buttons keeps nobody out of the house. */
const OTHER_LOCK =
  /\b(?:child|kinder|key ?(?:pad|board)?|button|screen|display|timer?|count|sound|volume|led|light|licht|cable|kabel|unlock state)\b/;

const DECLARED: Record<string, DeviceType> = { Gate: 'gate', Alarm: 'alarm_system' };

const REPORTING_BRANCH = /^[^.]+\.\d+\.(?:info|status|other|presence|zones)\./;

/** Such an adapter's bare switches are its settings and reports, and no sockets. */
export function isOfGuardedAdapter({ id }: Entry): boolean {
  return SIGNS.some(({ adapter }) => adapter.test(id));
}

const OPENING = /\b(?:open|offnen|auf|trigger|impuls|pulse|entriegeln|aufschliessen)\b/;
const ORDER = new RegExp(`${OPENING.source}|^(?:command|cmd|action|set|toggle)$`);
const ENTRANCES: Partial<Record<Purpose, DeviceType>> = {
  gate: 'gate',
  lock: 'lock',
  door: 'lock',
  alarm_system: 'alarm_system',
};

export function isGuardedRole({ role }: Entry): boolean {
  return SIGNS.some((sign) => sign.role.test(role));
}

type Finding = [type: DeviceType, shown: string];

/** The words of a state's key and of the branches above it, or none for a lock that keeps nobody out. */
function keysOf(state: Entry, evidence: Evidence): string[] | undefined {
  const key = keyWords(state.id).join(' ');
  if (OTHER_LOCK.test(key)) return undefined;
  // Where no object marks the device, as with MQTT topics, its kind is often the level above it.
  const top = evidence.entry(evidence.unitId)?.type === 'device' ? evidence.unitId : parentId(evidence.unitId);
  const branches = lineage(parentId(state.id)).filter((id) => id.length >= top.length && !isOwnTree(id));
  return [key, ...branches.map((id) => keyWords(id).join(' '))];
}

function signOnState(state: Entry, evidence: Evidence): Finding | undefined {
  const keys = keysOf(state, evidence);
  if (!keys) return undefined;
  const labels = Object.values(state.labels ?? {});
  for (const sign of SIGNS) {
    const shown = sign.role.test(state.role)
      ? state.role
      : (keys.find((words) => sign.key.test(words)) ?? labels.find((label) => sign.label?.test(fold(label))));
    if (shown) return [sign.type, shown];
  }
  return undefined;
}

/** A bare `lock`, or an order such as `open` to something that is named like an entrance. */
function signInNames(state: Entry, evidence: Evidence): Finding | undefined {
  // An adapter with a dialect has its locks there, and its other states are settings.
  const dialect = dialectOf(state.id);
  if (dialect && !dialect.hasOpenRoles && !dialect.isBus) return undefined;
  const keys = keysOf(state, evidence) ?? [];
  const [key = ''] = keys;
  if (keys.some((words) => /^lock(?:ed)?$/.test(words))) return ['lock', 'lock'];
  if (!ORDER.test(key) || /^(?:level|button|action)\.(?:\w+\.)?blind/.test(state.role)) return undefined;
  const clue = evidence.clueTo(state);
  const type = clue
    ? ENTRANCES[clue.purpose]
    : /\bgarage\b/.test(state.idText) && OPENING.test(key)
      ? 'gate'
      : undefined;
  return type && [type, key];
}

function signOnDevice({ id }: Entry, evidence: Evidence): Finding | undefined {
  const declared = textOf(evidence.entry(evidence.unitId)?.extra.channelType);
  if (Object.hasOwn(DECLARED, declared)) return [DECLARED[declared]!, declared];
  const sign = REPORTING_BRANCH.test(id) ? undefined : SIGNS.find(({ adapter }) => adapter.test(id));
  return sign && [sign.type, id.slice(0, id.indexOf('.'))];
}

/** The writable states that look like part of a lock, a door drive or an alarm system, whichever adapter made them. */
export function claimsBySigns(states: Entry[], evidence: Evidence): Claim[] {
  const claimsBy = (signOn: typeof signOnState, among: Entry[] = states): Claim[] =>
    among.flatMap((entry): Claim[] => {
      const [type, shown] = (entry.writable && signOn(entry, evidence)) || [];
      if (!type) return [];
      const reason = wording('reason.sign', { shown });
      return [{ slot: 'opaque', side: 'status', point: { entry }, type, reason }];
    });
  const plain = claimsBy(signOnState);
  const signed = new Set(plain.map(({ point }) => point.entry));
  const unsigned = states.filter((state) => !signed.has(state));
  const onStates = [...plain, ...claimsBy(signInNames, unsigned)];
  return onStates.length > 0 ? onStates : claimsBy(signOnDevice);
}
