import { LIMITS } from '../../common/limits.js';
import { FIELDS } from '../../control/requested-values.js';
import type { Value } from '../../devices/slots/slot.js';
import { Scalar, Text, TextList } from '../../mcp/tools/fields.js';

const OPTIONAL = { optional: true };

/** Has one field for each setting of a capability. */
export class DeviceSettings {
  [field: string]: Value | undefined;
}

for (const [name, { help, types }] of FIELDS) Scalar(help, types, OPTIONAL)(DeviceSettings.prototype, name);

export class DeviceSelection {
  @Text('Name or id of one device', OPTIONAL)
  target?: string;

  @TextList('Several', { ...OPTIONAL, max: LIMITS.namesPerCall })
  targets?: string[];

  @Text('Or a floor, indoors or outdoors', OPTIONAL)
  room?: string;

  @TextList('Several', OPTIONAL)
  rooms?: string[];

  @Text('Such as heating', OPTIONAL)
  function?: string;

  @Text('light, socket, thermostat, blind…', OPTIONAL)
  type?: string;

  @TextList('Several', OPTIONAL)
  types?: string[];

  @TextList('Devices, rooms or functions to leave out', { ...OPTIONAL, max: LIMITS.namesPerCall })
  except?: string[];
}
