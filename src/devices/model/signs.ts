import type { Entry } from '../../catalog/entry.js';
import { isWithin, lineage, parentId } from '../../common/ids.js';
import { fold } from '../../common/text.js';
import type { Claim } from './claims.js';
import type { DeviceType } from './device-types.js';
import type { Evidence } from './evidence.js';
import { keyWords } from './vocabulary.js';

interface Sign {
  type: DeviceType;
  adapter: RegExp;
  role: RegExp;
  /** In the words of a state's key, or of the id of a branch above it. */
  key: RegExp;
  label: RegExp;
}

const SIGNS: Sign[] = [
  {
    type: 'alarm_system',
    adapter: /^(?:alarm|ajax[\w-]*|lupusec|egardia|secvest)\.\d+\.(?!info\.)/,
    role: /^(?:switch|level|button|action)\.(?:[\w.]+\.)?(?:alarm|security)$/,
    key: /\b(?:disarm|armed|arm (?:state|mode|away|home)|alarm (?:control )?panel|unscharf)\b/,
    label: /^(?:disarm(?:ed)?|unscharf)$/,
  },
  {
    type: 'lock',
    adapter: /^(?:nuki[\w-]*|tedee|loqed)\.\d+\.(?!info\.)|^doorbird\.\d+\.Relays\./,
    role: /^(?:switch|level|button|action)\.(?:[\w.]+\.)?(?:lock|door)\b/,
    key: /\b(?:unlock|unlatch|door ?lock|door opener|lock action|pull latch|turoffner)\b/,
    label: /^(?:unlatch|unsecured)$/,
  },
  {
    type: 'gate',
    adapter: /^myq\.\d+\.(?!info\.)/,
    role: /^(?:switch|level|button|action)\.(?:[\w.]+\.)?(?:gate|garage)\b/,
    key: /\b(?:garage ?door|garagentor|barrier|door command)\b/,
    label: /^$^/,
  },
];

/** A lock on the device's own buttons keeps nobody out of the house. */
const OTHER_LOCK = /\b(?:child|kinder|key ?(?:pad|board)?|button|screen|display|timer?|count|sound|volume|led|light|licht)\b/;

function signOn(state: Entry, evidence: Evidence): [Sign, shown: string] | undefined {
  const key = keyWords(state.id).join(' ');
  if (OTHER_LOCK.test(key)) return undefined;
  const branches = lineage(parentId(state.id)).filter((id) => isWithin(id, evidence.unitId));
  const keys = [key, ...branches.map((id) => keyWords(id).join(' '))];
  const labels = Object.values(state.labels ?? {});
  for (const sign of SIGNS) {
    const shown =
      (sign.adapter.test(state.id) && state.id.split('.', 1)[0]) ||
      (sign.role.test(state.role) && state.role) ||
      (keys.find((words) => sign.key.test(words)) ?? labels.find((label) => label && sign.label.test(fold(label))));
    if (shown) return [sign, shown];
  }
  const declared = branches.map((id) => evidence.entry(id)?.extra.channelType).find(Boolean);
  const sign = SIGNS.find(({ type }) => type === ({ Gate: 'gate', Alarm: 'alarm_system' })[String(declared)]);
  return sign && [sign, String(declared)];
}

/** Whether a writable state looks like part of a lock, a door drive or an alarm system, whichever adapter made it. */
export function claimBySign(state: Entry, evidence: Evidence): Claim | undefined {
  const [sign, shown] = (state.writable && signOn(state, evidence)) || [];
  if (!sign) return undefined;
  const reason = { en: `the sign "${shown}"`, de: `das Anzeichen „${shown}“` };
  return { slot: 'opaque', side: 'status', point: { entry: state }, type: sign.type, reason };
}
