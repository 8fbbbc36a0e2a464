import type { Entry } from '../../catalog/entry.js';
import { lastSegment } from '../../common/ids.js';
import { fold } from '../../common/text.js';
import { SLOTS } from '../capabilities/index.js';
import type { Device } from './device.js';
import { OWN_STATE } from './verdict.js';

/** One of the owner's own states as a target. There are too many to list among the devices, so it is made when named. */
export function variableOf(entry: Entry): Device {
  const name =
    entry.valueType === 'boolean' ? 'power' : entry.valueType === 'number' && !entry.labels ? 'level' : 'mode';
  return {
    id: entry.id,
    type: 'variable',
    reason: OWN_STATE,
    polarity: 'assumed',
    main: entry,
    slots: { [name]: { slot: SLOTS.get(name)!, [entry.writable ? 'command' : 'status']: { entry } } },
    namedBy: entry,
    nameSuffix: '',
    nameText: entry.nameText,
    otherNameText: `|${fold(lastSegment(entry.id))}|`,
    spokenNames: [],
    scope: [entry.id],
    rooms: [],
    functions: [],
    corrections: {},
  };
}
