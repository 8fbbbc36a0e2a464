import { aliases } from './aliases.js';
import { boiler, cellarProbe, garageDoor, irrigationValve } from './appliances.js';
import { variables } from './automation.js';
import type { Device } from './device.js';
import { electricityMeter, solarPlant } from './energy.js';
import type { HomeFunction, Room } from './enums.js';
import * as homematic from './homematic.js';
import * as hue from './hue.js';
import { vacuumCleaner } from './mihome-vacuum.js';
import { outlook } from './outlook.js';
import * as shelly from './shelly.js';
import { speaker } from './sonos.js';
import * as zigbee from './zigbee.js';
import * as zigbee2mqtt from './zigbee2mqtt.js';

type Placement = [device: Device, ...functions: HomeFunction[]];

function room(key: Room, ...placements: Placement[]): Device[] {
  return placements.map(([device, ...functions]) => device.in(key, ...functions));
}

function named(de: string, en: string): ioBroker.Translated {
  return { de, en };
}

function groundFloor(): Device[] {
  const kitchenLight = shelly.relay('058A41', named('Küchenlicht', 'Kitchen light'), true);
  const floorLamp = hue.colourLamp('Stehlampe', named('Stehlampe', 'Floor lamp'), 70);
  return [
    ...room(
      'ground.kitchen',
      [kitchenLight.spokenAs('Relay0.Switch', { de: 'Kochlicht', en: 'Cooking light', smartType: 'LIGHT' }), 'light'],
      [hue.ambianceLamp('Esstisch', named('Esstischlampe', 'Dining table lamp'), 80), 'light'],
      [zigbee.colourBulb('a4c1380000000001', named('Arbeitsplatte', 'Worktop'), true), 'light'],
      [homematic.dimmer('000A1B00000002', named('Kücheninsel Spots', 'Island spots'), 60), 'light'],
      [homematic.thermostat('000C2D00000001', named('Thermostat Küche', 'Kitchen thermostat'), 20.8, 20), 'heating'],
      [homematic.windowContact('OEQ0300001', named('Küchenfenster', 'Kitchen window'), false), 'security'],
    ),
    ...room(
      'ground.living_room',
      [floorLamp.spokenAs('on', { de: 'Leselampe,Sofalampe', en: 'Reading lamp', smartType: 'LIGHT' }), 'light'],
      [homematic.dimmer('000A1B00000001', named('Deckenlampe', 'Ceiling lamp'), 40), 'light'],
      [homematic.blind('OEQ0200001', named('Rollladen Wohnzimmer', 'Living room blind'), 100), 'blinds'],
      [shelly.shutter('7C21E0', named('Rollladen Terrasse', 'Patio blind'), 100), 'blinds'],
      [
        homematic.thermostat('000C2D00000002', named('Thermostat Wohnzimmer', 'Living room thermostat'), 21.4, 21.5),
        'heating',
      ],
      [shelly.plug('6B10F2', named('Fernseher', 'TV'), true, 86).spokenAs('Relay0.Switch', 'Glotze'), 'sockets'],
      [homematic.windowContact('OEQ0300004', named('Terrassentür', 'Patio door'), false), 'security'],
      [speaker('192_0_2_40', named('Lautsprecher', 'Speaker')), 'media'],
      [vacuumCleaner(named('Saugroboter', 'Robot vacuum'))],
    ),
    ...room(
      'ground.hall',
      [homematic.switchActuator('OEQ0100002', named('Flurlicht', 'Hall light'), false), 'light'],
      [zigbee.motionSensor('00158d0000000011', named('Bewegungsmelder Flur', 'Hall motion sensor')), 'security'],
      [homematic.doorLock('OEQ0500001', named('Haustür', 'Front door')), 'security'],
      [homematic.smokeDetector('OEQ0400001', named('Rauchmelder Flur', 'Hall smoke detector')), 'security'],
    ),
  ];
}

function upperFloor(): Device[] {
  const bedroomWindow = homematic.windowContact('OEQ0300002', named('Schlafzimmerfenster', 'Bedroom window'), false);
  return [
    ...room(
      'upper.bedroom',
      [zigbee.whiteBulb('a4c1380000000002', named('Deckenlampe', 'Ceiling lamp'), false), 'light'],
      [hue.colourLamp('Nachttisch', named('Nachttischlampe', 'Bedside lamp'), 0), 'light'],
      [homematic.blind('OEQ0200002', named('Rollladen Schlafzimmer', 'Bedroom blind'), 0.5, 1), 'blinds'],
      [zigbee.climateSensor('00124b0000000021', named('Klima Schlafzimmer', 'Bedroom climate'), 18.2, 84), 'climate'],
      [bedroomWindow.reporting('0.LOWBAT', { val: true }), 'security'],
      [zigbee2mqtt.fan('0x00124b0000000032', named('Ventilator', 'Fan'))],
    ),
    ...room(
      'upper.bathroom',
      [shelly.dimmer('3F77A9', named('Spiegellicht', 'Mirror light'), false), 'light'],
      [homematic.thermostat('000C2D00000003', named('Thermostat Bad', 'Bathroom thermostat'), 22.6, 23), 'heating'],
      [homematic.windowContact('OEQ0300003', named('Badfenster', 'Bathroom window'), true), 'security'],
    ),
    ...room(
      'upper.nursery',
      [zigbee.colourBulb('a4c1380000000004', named('Nachtlicht', 'Night light'), false), 'light'],
      [homematic.blind('OEQ0200003', named('Rollladen Kinderzimmer', "Children's room blind"), 100), 'blinds'],
      [
        zigbee.climateSensor('00124b0000000022', named('Klima Kinderzimmer', "Children's room climate"), 20.1, 8),
        'climate',
      ],
      [
        homematic.smokeDetector('OEQ0400002', named('Rauchmelder Kinderzimmer', "Children's room smoke detector")),
        'security',
      ],
    ),
    ...room(
      'upper.office',
      [homematic.switchActuator('OEQ0100001', 'Büro Licht', true), 'light'],
      [shelly.plug('6B10F3', 'PC Steckdose', true, 135), 'sockets'],
      [homematic.classicThermostat('JEQ0600001', 'Büro Heizung', 19.7, 20), 'heating'],
      [
        homematic.blindWithSlats('000E3F00000001', named('Raffstore Büro', 'Office venetian blind'), 100, 100),
        'blinds',
      ],
    ),
  ];
}

function cellarAndOutside(): Device[] {
  return [
    ...room(
      'basement',
      [shelly.relay('058A42', named('Kellerlicht', 'Basement light'), false), 'light'],
      [zigbee.plug('a4c1380000000005', named('Waschmaschine', 'Washing machine'), false, 1900), 'sockets'],
      [zigbee.leakSensor('00158d0000000012', named('Wassermelder', 'Leak sensor')), 'security'],
      [zigbee2mqtt.doorLock('0x000d6f0000000031', named('Kellertür', 'Basement door')), 'security'],
      [boiler(), 'heating'],
      ...electricityMeter().map((channel): Placement => [channel, 'energy']),
      [solarPlant(), 'energy'],
    ),
    ...room('garage', [garageDoor(), 'security'], [shelly.relay('058A43', 'Garage light', false), 'light']),
    ...room(
      'garden',
      [
        zigbee.whiteBulb('a4c1380000000006', named('Gartenlaterne', 'Garden lantern'), false).offline('available'),
        'light',
      ],
      [zigbee.climateSensor('00124b0000000023', named('Außenfühler', 'Outdoor sensor'), 7.3, 62), 'climate'],
    ),
  ];
}

/** Every device of the demo home, newly built. */
export function floorPlan(): Device[] {
  const behindAliases = [zigbee.plug('a4c1380000000003', 'TS011F', false, 1200), irrigationValve(), cellarProbe()];
  const withoutRoom = zigbee.plug('a4c1380000000007', named('Ersatzstecker', 'Spare plug'), false, 5);
  return [
    ...groundFloor(),
    ...upperFloor(),
    ...cellarAndOutside(),
    ...behindAliases,
    ...aliases(),
    withoutRoom,
    variables(),
    ...outlook(),
  ];
}
