import { beforeEach, describe, expect, it } from 'vitest';
import { buildHome } from '../src/demo/home/home.js';
import { useHome } from './support/home.js';

const KITCHEN_LIGHT = 'shelly.0.SHSW-1#058A41#1.Relay0.Switch';
const TABLE = 'hue.0.Esstisch';
const WORKTOP = 'zigbee.0.a4c1380000000001';
const SPOTS = 'hm-rpc.0.000A1B00000002.2.LEVEL';
const FLOOR_LAMP = 'hue.0.Stehlampe';
const LIVING_CEILING = 'hm-rpc.0.000A1B00000001.2.LEVEL';
const BED_CEILING = 'zigbee.0.a4c1380000000002';
const MIRROR = 'shelly.0.SHDM-2#3F77A9#1.lights';
const NIGHT_LIGHT = 'zigbee.0.a4c1380000000004';
const OFFICE_LIGHT = 'hm-rpc.0.OEQ0100001.1.STATE';
const LANTERN = 'zigbee.0.a4c1380000000006.state';
const LIVING_BLIND = 'hm-rpc.0.OEQ0200001.1';
const PATIO_BLIND = 'shelly.0.SHSW-25#7C21E0#1.Shutter';
const BED_BLIND = 'hm-rpc.0.OEQ0200002.1.LEVEL';
const BATH_HEATING = 'hm-rpc.0.000C2D00000003.1';
const LOCK = 'hm-rpc.0.OEQ0500001.1.STATE';
const KITCHEN_OFF = { [KITCHEN_LIGHT]: false, [`${TABLE}.on`]: false, [`${WORKTOP}.state`]: false, [SPOTS]: 0 };

const home = useHome({ adapters: ['history', 'scenes'] }, { allowObjectChange: true, guarding: false });
const initial = Object.entries(buildHome().states).filter(([id]) => !id.startsWith('scene.'));

beforeEach(async () => {
  const present = await home.db.getStates(initial.map(([id]) => id));
  for (const [id, state] of initial) {
    if (present[id]?.val !== state.val || !present[id]?.ack) await home.db.setState(id, { ...state, ack: true });
  }
});

const names = (list: { name: string }[]) => list.map(({ name }) => name).sort();

describe('requests that switch something', () => {
  it.each([
    ['Mach das Licht in der Küche aus', { room: 'Küche', type: 'light', set: { power: false } }, KITCHEN_OFF],
    ['Kitchen lights off', { room: 'kitchen', type: 'lights', set: { power: 'off' } }, KITCHEN_OFF],
    ['Licht in der Kueche aus', { room: 'in der kueche', function: 'Licht', set: '{"power": "aus"}' }, KITCHEN_OFF],
    ['Küchenlicht aus', { target: 'Küchenlicht', set: { power: false } }, { [KITCHEN_LIGHT]: false }],
    ['kuechenlicht aus', { target: 'kuechenlicht', set: { power: false } }, { [KITCHEN_LIGHT]: false }],
    ['Turn off the kitchen light', { target: 'the kitchen light', set: { power: false } }, { [KITCHEN_LIGHT]: false }],
    ['Büro Licht aus', { target: 'Büro Licht', set: { power: false } }, { [OFFICE_LIGHT]: false }],
    ['Licht im Büro aus', { room: 'Büro', type: 'Licht', set: { power: false } }, { [OFFICE_LIGHT]: false }],
    [
      'Mach die Glotze aus',
      { target: 'Glotze', set: { power: false } },
      { 'shelly.0.SHPLG-S#6B10F2#1.Relay0.Switch': false },
    ],
    [
      'Start the coffee machine',
      { target: 'coffee machine', set: { power: true } },
      { 'zigbee.0.a4c1380000000003.state': true },
    ],
    ['Bewässerung an', { target: 'Bewässerung', set: { power: 'an' } }, { 'mqtt.0.valve.command': true }],
    ['Pumpe 1 aus', { target: 'heat.0.Ausgänge.Pumpe 1', set: { power: false } }, { 'heat.0.Ausgänge.Pumpe 1': false }],
    [
      'Deckenlampe im Wohnzimmer aus',
      { target: 'Deckenlampe', room: 'Wohnzimmer', set: { power: false } },
      { [LIVING_CEILING]: 0 },
    ],
    [
      'Bedroom ceiling lamp on',
      { target: 'Bedroom ceiling lamp', set: { power: true } },
      { [`${BED_CEILING}.state`]: true },
    ],
    ['Leselampe auf 30 Prozent', { target: 'Leselampe', set: { brightness: '30 %' } }, { [`${FLOOR_LAMP}.level`]: 30 }],
    ['Spots etwas heller', { target: 'Kücheninsel Spots', set: { brightness: '+10' } }, { [SPOTS]: 70 }],
    ['Much brighter', { target: 'Island spots', set: { brightness: '+80' } }, { [SPOTS]: 100 }],
    [
      'Spiegellicht auf 40',
      { target: 'Spiegellicht', set: { brightness: 40 } },
      { [`${MIRROR}.Switch`]: true, [`${MIRROR}.brightness`]: 40 },
    ],
    ['Dim the worktop to zero', { target: 'Worktop', set: { brightness: 0 } }, { [`${WORKTOP}.state`]: false }],
    [
      'Nachtlicht rot',
      { target: 'Nachtlicht', set: { color: 'Rot' } },
      { [`${NIGHT_LIGHT}.state`]: true, [`${NIGHT_LIGHT}.color`]: '#ff0000' },
    ],
    [
      'Make the floor lamp blue',
      { target: 'Floor lamp', set: { color: 'blue' } },
      { [`${FLOOR_LAMP}.hue`]: 240, [`${FLOOR_LAMP}.sat`]: 254 },
    ],
    [
      'Arbeitsplatte auf 4000 K',
      { target: 'Arbeitsplatte', set: { color_temperature: '4000 K' } },
      { [`${WORKTOP}.colortemp`]: 250 },
    ],
    ['Esstisch kaltweiß', { target: 'Esstischlampe', set: { color: 'kaltweiß' } }, { [`${TABLE}.ct`]: 6000 }],
    [
      'Rollläden im Wohnzimmer zu',
      { room: 'Wohnzimmer', type: 'Rollläden', set: { position: 'zu' } },
      { [`${LIVING_BLIND}.LEVEL`]: 0, [`${PATIO_BLIND}.Position`]: 0 },
    ],
    ['Bedroom blind to a quarter', { target: 'Bedroom blind', set: { position: 25 } }, { [BED_BLIND]: 0.25 }],
    [
      'Alle Rollläden oben auf',
      { room: 'Obergeschoss', type: 'blind', set: { position: 100 } },
      { [BED_BLIND]: 1, 'hm-rpc.0.OEQ0200003.1.LEVEL': 100, 'hm-rpc.0.000E3F00000001.4.LEVEL': 100 },
    ],
    [
      'Bad auf 21,5 Grad',
      { room: 'Bad', type: 'Heizung', set: { temperature: '21,5 Grad' } },
      { [`${BATH_HEATING}.SET_POINT_TEMPERATURE`]: 21.5 },
    ],
    [
      'One degree cooler in the bathroom',
      { target: 'bathroom thermostat', set: { temperature: '-1' } },
      { [`${BATH_HEATING}.SET_POINT_TEMPERATURE`]: 22 },
    ],
    [
      'Heizung im Bad auf Manuell',
      { target: 'Heizung Bad', set: { mode: 'manuell' } },
      { [`${BATH_HEATING}.CONTROL_MODE`]: 1 },
    ],
    [
      'Büro auf 21,5',
      { target: 'Büro Heizung', set: { temperature: 21.5 } },
      { 'hm-rpc.0.JEQ0600001.2.SETPOINT': 21.5 },
    ],
    ['Wine cooler to 11 degrees', { target: 'Wine cooler', set: { temperature: 11 } }, { 'mqtt.0.probe.target': 110 }],
    ['Musik leiser', { target: 'Lautsprecher', set: { volume: '-10' } }, { 'sonos.0.root.192_0_2_40.volume': 15 }],
    ['Schließ die Haustür ab', { target: 'Haustür', set: { locked: true } }, { [LOCK]: false }],
    ['Unlock the front door', { target: 'Front door', set: { locked: false } }, { [LOCK]: true }],
    ['Garagentor auf', { target: 'Garagentor', set: { position: 'auf' } }, { 'mqtt.0.garage_door.open': true }],
  ])('%s', async (_request, args, expected) => {
    const writes = await home.writesDuring(async () => {
      expect(await home.ai.data('control_device', args)).toMatchObject({ allConfirmed: true });
    });
    expect(writes).toEqual(expected);
  });

  it('Stop the patio blind, which acknowledges nothing', async () => {
    const writes = await home.writesDuring(async () => {
      const { devices } = await home.ai.data('control_device', { target: 'Patio blind', set: { stop: true } });
      expect(devices).toMatchObject([{ status: 'unconfirmed' }]);
    });
    expect(writes).toEqual({ [`${PATIO_BLIND}.Pause`]: true });
  });
});

describe('requests that are impossible or ambiguous', () => {
  it.each([
    ['Deckenlampe an', { target: 'Deckenlampe', set: { power: true } }, 'ambiguous', /2 devices/],
    ['Licht in der Küche aus, as a target', { target: 'Licht Küche', set: { power: false } }, 'ambiguous', /4 devices/],
    ['Turn on the sauna', { target: 'Sauna', set: { power: true } }, 'not_found', /no device "Sauna"/],
    ['Licht im Dachboden an', { room: 'Dachboden', type: 'light', set: { power: true } }, 'not_found', /no room/],
    ['Close the garage blinds', { room: 'Garage', type: 'blind', set: { position: 0 } }, 'not_found', /No device fits/],
    ['Küche aus', { room: 'Küche', set: { power: false } }, 'invalid_argument', /group by type/],
    [
      'Dimme das Küchenlicht',
      { target: 'Küchenlicht', set: { brightness: 50 } },
      'unsupported',
      /no brightness. It has power/,
    ],
    [
      'Make the dining lamp green',
      { target: 'Dining table lamp', set: { color: 'green' } },
      'unsupported',
      /color_temperature/,
    ],
    ['Mach das Badfenster zu', { target: 'Badfenster', set: { position: 0 } }, 'unsupported', /only reports/],
    ['Garagentor halb auf', { target: 'Garagentor', set: { position: 50 } }, 'unsupported', /fully/],
    ['Bad auf 215 Grad', { target: 'Thermostat Bad', set: { temperature: 215 } }, 'invalid_value', /4.5 to 30.5/],
    [
      'Bathroom to 70 °F',
      { target: 'Thermostat Bad', set: { temperature: '70 °F' } },
      'invalid_value',
      /°C, not in °F/,
    ],
    [
      'Partymodus',
      { target: 'Thermostat Bad', set: { mode: 'Party', temperature: 24 } },
      'invalid_value',
      /AUTO-MODE.*MANU-MODE/,
    ],
    ['Brightness 150', { target: 'Stehlampe', set: { brightness: 150 } }, 'invalid_value', /0 to 100/],
    ['Brightness 0.5', { target: 'Stehlampe', set: { brightness: 0.5 } }, 'invalid_value', /0.5 % or 50 %/],
    [
      'Off, but at 50 %',
      { target: 'Stehlampe', set: { power: false, brightness: 50 } },
      'invalid_value',
      /contradicts/,
    ],
    ['Stehlampe kariert', { target: 'Stehlampe', set: { color: 'kariert' } }, 'invalid_value', /not a colour/],
    ['Lichterkette an', { target: 'Lichterkette', set: { power: true } }, 'broken_alias', /is gone/],
    ['Set the fan speed', { target: 'Stehlampe', set: { speed: 3 } }, 'invalid_argument', /set.speed/],
  ])('%s', async (_request, args, code, message) => {
    const writes = await home.writesDuring(async () => {
      expect(await home.ai.failure('control_device', args)).toMatchObject({
        code,
        error: expect.stringMatching(message),
      });
    });
    expect(writes).toEqual({});
  });

  it('offers candidates that are accepted back, by id and as "name (room)"', async () => {
    const { candidates } = await home.ai.failure('control_device', { target: 'Ceiling lamp', set: { power: true } });
    expect(candidates).toMatchObject([{ room: 'Wohnzimmer' }, { room: 'Schlafzimmer' }]);
    for (const { id, name, room } of candidates) {
      for (const target of [id, `${name} (${room})`]) {
        expect(
          (await home.ai.data('control_device', { target, set: { power: true }, dry_run: true })).devices,
        ).toMatchObject([{ id }]);
      }
    }
  });
});

describe('requests that succeed only in part', () => {
  it('Gartenlaterne an', async () => {
    const writes = await home.writesDuring(async () => {
      const result = await home.ai.data('control_device', { target: 'Gartenlaterne', set: { power: true } });
      expect(result).toMatchObject({ allConfirmed: false, devices: [{ status: 'offline' }] });
    });
    expect(writes).toEqual({ [LANTERN]: true });
  });

  it('Küche auf 30 Prozent', async () => {
    const writes = await home.writesDuring(async () => {
      const result = await home.ai.data('control_device', { room: 'Küche', type: 'light', set: { brightness: 30 } });
      expect(result).toMatchObject({ allConfirmed: false, summary: expect.stringMatching(/3 confirmed.*1 failed/) });
      expect(result.devices[0]).toMatchObject({ name: 'Küchenlicht', status: 'failed', capabilities: ['power'] });
    });
    expect(writes).toEqual({ [`${TABLE}.level`]: 30, [`${WORKTOP}.brightness`]: 30, [SPOTS]: 30 });
  });

  it('What would "all lights off" do?', async () => {
    const writes = await home.writesDuring(async () => {
      const { devices } = await home.ai.data('control_device', { type: 'light', set: { power: false }, dry_run: true });
      expect(devices.filter(({ status }: any) => status === 'planned')).toHaveLength(15);
      expect(new Set(devices.map(({ type }: any) => type))).toEqual(new Set(['light']));
    });
    expect(writes).toEqual({});
  });

  it('reports set_state and set_states the same way on request', async () => {
    expect(
      await home.ai.data('set_state', { id: 'alias.0.Bewaesserung.SET', value: true, confirm: true }),
    ).toMatchObject({ status: 'confirmed' });
    const states = [KITCHEN_LIGHT, LANTERN, '0_userdata.0.Haus.Anwesend'].map((id) => ({ id, value: true }));
    const { results, allConfirmed } = await home.ai.data('set_states', { states, confirm: true });
    expect(results.map(({ status }: any) => status)).toEqual(['confirmed', 'offline', 'unconfirmed']);
    expect(allConfirmed).toBe(false);
  });
});

describe('questions', () => {
  const ask = async (tool: string, args: Record<string, unknown>) => {
    let data: any;
    expect(await home.writesDuring(async () => (data = await home.ai.data(tool, args)))).toEqual({});
    return data;
  };

  it('Which batteries are low?', async () => {
    const { low_battery } = await ask('home_overview', {});
    expect(low_battery).toEqual([
      { name: 'Schlafzimmerfenster', room: 'Schlafzimmer' },
      { name: 'Klima Kinderzimmer', room: 'Kinderzimmer', battery: 8 },
    ]);
  });

  it('Ist alles zu?', async () => {
    await home.db.setState(LOCK, { val: true, ack: true });
    await home.db.setState('zigbee.0.00158d0000000012.detected', { val: true, ack: true });
    const overview = await ask('home_overview', {});
    expect([overview.open, overview.unlocked, overview.alarm, overview.offline].map(names)).toEqual([
      ['Badfenster'],
      ['Haustür'],
      ['Wassermelder'],
      ['Gartenlaterne', 'Lichterkette', 'Rücklauf'],
    ]);
    expect(overview.counts).toBeUndefined();
    expect(JSON.stringify(overview).length).toBeLessThan(4000);
  });

  it('Wie warm ist es im Bad?', async () => {
    expect((await ask('home_overview', { room: 'Bad' })).climate).toEqual([
      {
        room: 'Bad',
        temperature: 22.6,
        humidity: 48,
        target: 23,
        dewPoint: 11,
        absoluteHumidity: 9.6,
        airing: 'dries',
        unit: '°C',
      },
    ]);
  });

  it('What is on downstairs?', async () => {
    const { devices } = await ask('find_devices', { room: 'Ground floor', status: 'on' });
    expect(names(devices)).toEqual([
      'Arbeitsplatte',
      'Deckenlampe',
      'Esstischlampe',
      'Fernseher',
      'Kücheninsel Spots',
      'Küchenlicht',
      'Stehlampe',
    ]);
  });

  it('Wie ist die Arbeitsplatte eingestellt?', async () => {
    expect((await ask('find_devices', { query: 'arbeitsplatte' })).devices).toEqual([
      {
        id: WORKTOP,
        name: 'Arbeitsplatte',
        room: 'Küche',
        type: 'light',
        capabilities: ['power', 'brightness', 'color', 'color_temperature'],
        values: { power: true, brightness: 80, color: '#ffd9a0', color_temperature: 2700 },
        since: expect.stringMatching(/^\d{4}-/),
        units: { brightness: '%', color_temperature: 'K' },
      },
    ]);
  });

  it('Wie viel zieht der Fernseher?', async () => {
    expect((await ask('find_devices', { query: 'TV', type: 'socket' })).devices).toMatchObject([
      { values: { consumption: 86 }, units: { consumption: 'W' } },
    ]);
  });

  it('Wie warm war es gestern im Schnitt in der Küche?', async () => {
    const args = { from: 'gestern', agg: 'avg' };
    const byName = await ask('history_query', { id: 'Küche', measure: 'temperature', ...args });
    expect(byName).toEqual(await ask('history_query', { id: 'hm-rpc.0.000C2D00000001.1.ACTUAL_TEMPERATURE', ...args }));
    expect((await home.ai.failure('history_query', { id: 'Küche', ...args })).candidates).toHaveLength(3);
  });

  it('How much electricity did we use yesterday?', async () => {
    const result = await ask('history_query', { id: 'Electricity meter', from: 'yesterday', agg: 'consumption' });
    expect(result).toMatchObject({
      id: 'smartmeter.0.1-0:1_8_0__255.value',
      unit: 'kWh',
      values: [{ val: expect.any(Number) }],
    });
  });
});

describe('scenes', () => {
  it('Fernsehabend!', async () => {
    const writes = await home.writesDuring(async () => {
      expect(await home.ai.data('run_scene', { scene: 'tv night' })).toMatchObject({
        name: 'Fernsehabend',
        allConfirmed: true,
      });
    });
    expect(writes).toEqual({ 'scene.0.Fernsehabend': true });
    expect([await home.value(`${FLOOR_LAMP}.level`), await home.value(LIVING_CEILING)]).toEqual([20, 0]);
    await expect
      .poll(async () => (await home.ai.data('list_scenes')).scenes)
      .toMatchObject([{ active: true, members: [{ device: 'Stehlampe', value: 20 }, {}, {}] }]);
  });

  it('Start the party scene', async () => {
    expect(await home.ai.failure('run_scene', { scene: 'Party' })).toMatchObject({
      code: 'not_found',
      candidates: [{ name: 'Fernsehabend' }],
    });
  });

  it('Merk dir das Schlafzimmer so, und stell es wieder her', async () => {
    expect(await home.ai.data('create_scene', { name: 'Gute Nacht', room: 'Schlafzimmer' })).toMatchObject({
      members: 4,
      ready: true,
    });
    const { native } = (await home.db.getObject('scene.0.Gute_Nacht'))!;
    expect(Object.fromEntries(native.members.map((member: any) => [member.id, member.setIfTrue]))).toEqual({
      [BED_BLIND]: 0.5,
      'hue.0.Nachttisch.on': false,
      [`${BED_CEILING}.state`]: false,
      'zigbee2mqtt.0.0x00124b0000000032.fan_state': false,
    });
    await home.ai.data('control_device', { room: 'Schlafzimmer', type: 'light', set: { power: true } });
    expect(await home.ai.data('run_scene', { scene: 'gute nacht' })).toMatchObject({ allConfirmed: true });
    expect(await home.value('hue.0.Nachttisch.on')).toBe(false);
  });

  it("leaves a room's lock out of a captured scene, and names an offline device", async () => {
    await home.ai.data('create_scene', { name: 'Flur', room: 'Flur' });
    expect((await home.db.getObject('scene.0.Flur'))!.native.members).toMatchObject([
      { id: 'hm-rpc.0.OEQ0100002.1.STATE' },
    ]);
    const { skipped } = await home.ai.data('create_scene', {
      name: 'Draußen',
      devices: ['Gartenlaterne', 'Bewässerung'],
    });
    expect(skipped).toMatchObject([{ name: 'Gartenlaterne' }]);
  });

  it('says so when nothing would run a scene', async () => {
    await home.iobroker.instance('scenes.0').stop();
    expect((await home.ai.failure('run_scene', { scene: 'Fernsehabend' })).error).toMatch(/scenes.0 is not running/);
  });
});
