// Read from iobroker.openknx 1.2.0, with the labels of knxultimate 5.4.0, as imported from XML: all writable.
import type { Model, Thing } from '../model.js';
import { allowing, anyOf, command, exactly, oneOf, reading, state, writable } from './support/objects.js';
import {
  bothWays,
  climate,
  contact,
  extended,
  guarded,
  leak,
  motion,
  noSwitch,
  smoke,
  switched,
  thermostat,
} from './support/simple-things.js';

const bit = (off: string, on: string) => writable('boolean', 'switch', { unit: '', states: { 0: off, 1: on } });

const DATAPOINT_TYPES = {
  '1.001': bit('Off', 'On'),
  '1.002': bit('false', 'true'),
  '1.003': bit('disable', 'enable'),
  '1.005': bit('No alarm', 'Alarm'),
  '1.007': bit('Decrease', 'Increase'),
  '1.008': bit('Up', 'Down'),
  '1.009': bit('Open', 'Close'),
  '1.011': bit('Inactive', 'Active'),
  '1.017': bit('trigger', 'trigger'),
  '1.018': bit('not occupied', 'occupied'),
  '1.019': bit('closed', 'open'),
  '3.007': writable('object', 'state', { unit: '' }),
  '5.001': writable('number', 'level', { unit: '%', min: 0, max: 100 }),
  '9.001': writable('number', 'value', { unit: '°C' }),
  '9.002': writable('number', 'value', { unit: '°C' }),
  '9.007': writable('number', 'value', { unit: '%' }),
  '20.102': writable('number', 'value', { unit: '' }),
};

type GroupAddress = [path: string, datapointType: keyof typeof DATAPOINT_TYPES];

const idOf = (path: string): string => `openknx.0.${path.replaceAll(/[\s/]/g, '_')}`;

/** `things` gets the ids in the order of the addresses. */
function addresses<const List extends GroupAddress[]>(
  name: string,
  middleGroup: string,
  list: List,
  things: (ids: { [Index in keyof List]: string }) => Thing[],
): Model {
  const objects = list.map(([path, datapointType], index) =>
    state(
      idOf(path),
      { ...DATAPOINT_TYPES[datapointType], name: path.split('.').at(-1), desc: '' },
      { address: `${middleGroup}/${index + 1}`, dpt: `DPT${datapointType}`, answer_groupValueResponse: false },
    ),
  );
  return { name, objects, things: things(objects.map(({ _id }) => _id) as { [Index in keyof List]: string }) };
}

/** KNX counts how far a cover is closed, and `true` moves it down. */
function cover(move: string, stop: string, position: string, status: string): Thing {
  return {
    kind: 'cover',
    types: ['blind'],
    stateIds: [move, position, status],
    commands: [
      command({ position: 0 }, anyOf(exactly([position, 100]), exactly([move, true]))),
      command({ position: 100 }, anyOf(exactly([position, 0]), exactly([move, false]))),
      command({ position: 30 }, exactly([position, 70])),
      command({ stop: true }, exactly([stop, oneOf(true, false)])),
    ],
    readings: [reading({ [position]: 0, [status]: 70 }, { position: 30 })],
  };
}

function dimmer(power: string, powerStatus: string, level: string, levelStatus: string): Thing {
  return {
    kind: 'light',
    types: ['light'],
    stateIds: [power, powerStatus, level, levelStatus],
    commands: [
      command({ power: true }, exactly([power, true])),
      command({ power: false }, anyOf(exactly([power, false]), exactly([level, 0]))),
      command({ brightness: 40 }, allowing(exactly([level, 40]), [power, true])),
    ],
    readings: [
      reading({ [power]: false, [powerStatus]: true, [level]: 90, [levelStatus]: 40 }, { power: true, brightness: 40 }),
      reading({ [power]: true, [powerStatus]: false, [level]: 90, [levelStatus]: 0 }, { power: false }),
    ],
  };
}

export const MODELS: Model[] = [
  addresses(
    'Light with a status suffix',
    '1/0',
    [
      ['Beleuchtung.Erdgeschoss.Flur Decke Schalten', '1.001'],
      ['Beleuchtung.Erdgeschoss.Flur Decke Status', '1.011'],
      ['Beleuchtung.Erdgeschoss.Flur Decke Sperren', '1.003'],
    ],
    ([power, statusId, block]) => [switched('light', ['light'], power, { statusId }), noSwitch(block)],
  ),
  addresses(
    'Light with its status in another middle group',
    '1/1',
    [
      ['Licht.Schalten.Küche Insel', '1.001'],
      ['Licht.Rückmeldung.Küche Insel', '1.001'],
    ],
    ([power, statusId]) => [switched('light', ['light'], power, { statusId })],
  ),
  addresses(
    'Two lights with abbreviated names',
    '1/2',
    [
      ['Licht.OG.Bad Spiegel E/A', '1.001'],
      ['Licht.OG.Bad Spiegel RM', '1.001'],
      ['Licht.OG.Bad Decke E/A', '1.001'],
      ['Licht.OG.Bad Decke RM', '1.001'],
    ],
    ([mirror, mirrorStatus, ceiling, ceilingStatus]) => [
      switched('light', ['light'], mirror, { statusId: mirrorStatus }),
      switched('light', ['light'], ceiling, { statusId: ceilingStatus }),
    ],
  ),
  addresses(
    'Dimmer',
    '1/3',
    [
      ['Beleuchtung.Wohnen.Esstisch Schalten', '1.001'],
      ['Beleuchtung.Wohnen.Esstisch Schalten Status', '1.001'],
      ['Beleuchtung.Wohnen.Esstisch Helligkeitswert', '5.001'],
      ['Beleuchtung.Wohnen.Esstisch Helligkeitswert Status', '5.001'],
      ['Beleuchtung.Wohnen.Esstisch Dimmen', '3.007'],
    ],
    ([power, powerStatus, level, levelStatus]) => [dimmer(power, powerStatus, level, levelStatus)],
  ),
  addresses(
    'Dimmer across middle groups',
    '1/4',
    [
      ['Leuchten.Schalten.Büro Spots', '1.001'],
      ['Leuchten.Status Schalten.Büro Spots', '1.011'],
      ['Leuchten.Dimmen absolut.Büro Spots', '5.001'],
      ['Leuchten.Status Dimmwert.Büro Spots', '5.001'],
      ['Leuchten.Dimmen relativ.Büro Spots', '3.007'],
    ],
    ([power, powerStatus, level, levelStatus]) => [dimmer(power, powerStatus, level, levelStatus)],
  ),
  addresses(
    'Socket',
    '2/0',
    [
      ['Steckdosen.Außen.Terrasse Ein/Aus', '1.001'],
      ['Steckdosen.Außen.Terrasse Ein/Aus Status', '1.001'],
    ],
    ([power, statusId]) => [switched('socket', ['socket'], power, { statusId })],
  ),
  addresses(
    'Roller shutter',
    '3/0',
    [
      ['Rollladen.Erdgeschoss.Küche Auf/Ab', '1.008'],
      ['Rollladen.Erdgeschoss.Küche Stopp', '1.017'],
      ['Rollladen.Erdgeschoss.Küche Position', '5.001'],
      ['Rollladen.Erdgeschoss.Küche Position Status', '5.001'],
      ['Rollladen.Erdgeschoss.Küche Sperren', '1.001'],
    ],
    ([move, stop, position, status, block]) => [cover(move, stop, position, status), noSwitch(block)],
  ),
  addresses(
    'Venetian blind',
    '3/1',
    [
      ['Beschattung.Wohnen.Jalousie Süd Langzeit', '1.008'],
      ['Beschattung.Wohnen.Jalousie Süd Kurzzeit', '1.007'],
      ['Beschattung.Wohnen.Jalousie Süd Höhe', '5.001'],
      ['Beschattung.Wohnen.Jalousie Süd Status Höhe', '5.001'],
      ['Beschattung.Wohnen.Jalousie Süd Lamelle', '5.001'],
      ['Beschattung.Wohnen.Jalousie Süd Status Lamelle', '5.001'],
    ],
    ([move, stop, position, status, slats, slatsStatus]) => [
      extended(cover(move, stop, position, status), {
        commands: [command({ tilt: 80 }, exactly([slats, 20]))],
        readings: [reading({ [slats]: 100, [slatsStatus]: 20 }, { tilt: 80 })],
      }),
    ],
  ),
  addresses(
    'Room controller',
    '4/0',
    [
      ['Heizung.Obergeschoss.Bad Solltemperatur', '9.001'],
      ['Heizung.Obergeschoss.Bad Solltemperatur Status', '9.001'],
      ['Heizung.Obergeschoss.Bad Isttemperatur', '9.001'],
      ['Heizung.Obergeschoss.Bad Stellwert', '5.001'],
      ['Heizung.Obergeschoss.Bad Sollwertverschiebung', '9.002'],
      ['Heizung.Obergeschoss.Bad Betriebsart', '20.102'],
    ],
    ([target, targetStatus, measured, valve]) => [
      {
        ...thermostat(target, measured),
        readings: [
          reading(
            { [target]: 18, [targetStatus]: 22, [measured]: 19.5 },
            { target_temperature: 22, temperature: 19.5 },
          ),
        ],
      },
      noSwitch(valve),
    ],
  ),
  addresses(
    'Climate sensor',
    '4/1',
    [
      ['Sensorik.Keller.Lager Temperatur', '9.001'],
      ['Sensorik.Keller.Lager Luftfeuchte', '9.007'],
    ],
    ([temperature, humidity]) => [climate(temperature, humidity)],
  ),
  addresses('Window contact', '5/0', [['Meldungen.Fenster.Küche links', '1.019']], ([id]) => [contact(id)]),
  addresses(
    'Contact that is true when closed',
    '5/1',
    [['Meldungen.Kontakte.Fensterkontakt Büro', '1.009']],
    ([id]) => [contact(id, false, true)],
  ),
  addresses('Presence detector', '5/2', [['Meldungen.Präsenz.Flur Präsenz', '1.018']], ([id]) => [motion(id)]),
  addresses('Smoke alarm', '5/3', [['Meldungen.Alarme.Rauchmelder Flur', '1.005']], ([id]) => [smoke(id)]),
  addresses('Leak sensor', '5/4', [['Meldungen.Technik.Leckage Waschküche', '1.005']], ([id]) => [leak(id)]),
  addresses('Door opener', '6/0', [['Zutritt.Eingang.Türöffner', '1.001']], ([id]) => [
    guarded('lock', ['lock', 'gate'], [[id, true]]),
  ]),
  addresses(
    'Motor lock',
    '6/1',
    [
      ['Zutritt.Haustür.Motorschloss Schalten', '1.001'],
      ['Zutritt.Haustür.Motorschloss Status', '1.002'],
    ],
    ([id]) => [guarded('lock', ['lock'], bothWays(id))],
  ),
  addresses('Garage door on a pulse', '6/2', [['Außen.Garage.Garagentor Impuls', '1.001']], ([id]) => [
    guarded('gate', ['gate'], [[id, true]]),
  ]),
  addresses(
    'Gate on a shutter actuator',
    '6/3',
    [
      ['Außen.Einfahrt.Hoftor Auf/Ab', '1.008'],
      ['Außen.Einfahrt.Hoftor Stopp', '1.007'],
    ],
    ([move]) => [guarded('gate', ['gate'], bothWays(move))],
  ),
  addresses(
    'Intruder alarm',
    '6/4',
    [
      ['Sicherheit.EMA.Extern scharf/unscharf', '1.001'],
      ['Sicherheit.EMA.Extern scharf/unscharf Status', '1.002'],
    ],
    ([id]) => [guarded('alarm system', ['alarm_system'], [[id, false]])],
  ),
  addresses(
    'Central functions',
    '0/0',
    [
      ['Zentral.Wetter.Windalarm', '1.005'],
      ['Zentral.Betrieb.Tag/Nacht', '1.002'],
      ['Zentral.Betrieb.Sommer/Winter', '1.001'],
    ],
    (ids) => ids.map((id) => noSwitch(id)),
  ),
];
