import { beforeAll, describe, expect, it } from 'vitest';
import { FEED_IN_ID, IMPORT_ID, PRICE_ID, YIELD_ID } from '../src/demo/home/energy.js';
import { HISTORY_DAYS, writeHistory } from '../src/demo/home/history.js';
import type { Assistant } from './support/clients.js';
import { object, stateObject, useHome } from './support/home.js';

// Ids, roles and units are those of the adapters' own code: smartmeter 3.4.0, shelly 10.6.1, sonoff 3.3.0,
// fronius 2.2.0, tibberlink 7.3.0, opendtu 3.1.0, e3dc-rscp 1.4.5, go-e 1.0.42, sourceanalytix 0.5.6 and hm-rpc 4.1.2.

const HOUR = 3_600_000;
const START = Date.parse('2024-03-04T00:00');
const DAY = { from: '2024-03-06', to: '2024-03-06' };
const DEMO = ['smartmeter.0', 'opendtu.0', 'tibberlink.0', 'zigbee.0', 'shelly.0', 'alias.0.Kaffeemaschine'];
const custom = { 'history.0': { enabled: true, changesOnly: true, retention: 0 } };

const home = useHome({ adapters: ['history'], historyDays: HISTORY_DAYS });

type Course = number | ((hour: number) => number);
type Part = { object: any; samples?: { ts: number; val: number | null }[] };

const valueAt = (course: Course, index: number) => (typeof course === 'number' ? course : course(index % 24));
const hours = (value: (index: number) => number, shift = 0) =>
  Array.from({ length: 5 * 24 }, (_, index) => ({ ts: START + index * HOUR + shift, val: value(index) }));
const state = (id: string, unit: string | undefined, common: object = {}) =>
  stateObject(id, { role: 'value', unit, write: false, ...common });
const unlogged = (id: string, unit?: string, common?: object): Part => ({ object: state(id, unit, common) });
const holder = (id: string, name: string, type = 'device'): Part => ({ object: object(id, type, { name }) });
const level = (id: string, unit: string | undefined, course: Course, common?: object): Part => ({
  object: state(id, unit, { custom, ...common }),
  samples: hours((index) => valueAt(course, index)),
});
/** `course` is what it counts in each hour, in its own unit. */
const counter = (id: string, unit: string | undefined, course: Course, common?: object, shift = 0): Part => {
  let reading = 500;
  return {
    object: state(id, unit, { custom, ...common }),
    samples: hours((index) => (reading += index && valueAt(course, index - 1)), shift),
  };
};
const noon =
  (amount: number, otherwise = 0) =>
  (hour: number) =>
    hour >= 10 && hour < 14 ? amount : otherwise;

const clients = new Map<string, Assistant>();

/** The report of a home that has only these meters. */
async function reportOf(parts: Part[], args: object = {}, native: object = {}) {
  const key = JSON.stringify(native);
  if (!clients.has(key))
    clients.set(key, await home.connect({ to: await home.iobroker.addInstance('mcp', { hidden: DEMO, ...native }) }));
  const ai = clients.get(key)!;
  const isThere = async () => (await ai.call('get_object', { id: parts.at(-1)!.object._id })).ok;
  writeHistory(
    home.iobroker.dataFolder,
    Object.fromEntries(parts.map((part) => [part.object._id, part.samples ?? []])) as never,
  );
  for (const part of parts) await home.db.setObject(part.object._id, part.object);
  await expect.poll(isThere).toBe(true);
  const result = await ai.call('energy_report', { ...DAY, ...args });
  for (const part of parts) await home.db.deleteObject(part.object._id);
  await expect.poll(isThere).toBe(false);
  return result.data ?? result;
}

const ranked = ({ devices }: any) => devices.map(({ name, kWh }: any) => [name, kWh]);
const gaps = ({ notCovered = [] }: any) => notCovered.join('\n');

describe('the demo', () => {
  let report: any;
  const readingAt = (id: string, time: string) =>
    Number(home.demo.history[id].findLast(({ ts }) => ts <= Date.parse(time))!.val);
  const used = (id: string, { from, to }: any) => readingAt(id, to) - readingAt(id, from);
  beforeAll(async () => {
    report = await home.ai.data('energy_report', { from: 'last month', compare: 'year' });
  });

  it('agrees with the readings of its meters, also a year earlier', () => {
    for (const period of [report, report.compared]) {
      const [bought, sold, made] = [IMPORT_ID, FEED_IN_ID, YIELD_ID].map((id) => used(id, period));
      const expected = {
        gridImport: bought,
        feedIn: sold,
        production: made,
        selfUse: made! - sold!,
        consumption: bought! + made! - sold!,
      };
      for (const [name, kWh] of Object.entries(expected)) expect(period[name], name).toBeCloseTo(kWh!, 2);
      expect(period).toMatchObject({ coverage: 1, standbyWatts: expect.closeTo(146, 0) });
    }
    expect(Number(report.from.slice(0, 4)) - Number(report.compared.from.slice(0, 4))).toBe(1);
    expect(report.series.reduce((sum: number, day: any) => sum + day.consumption, 0)).toBeCloseTo(
      report.consumption,
      1,
    );
  });

  it('prices each hour by the logged tariff', () => {
    let cost = 0;
    for (let ts = Date.parse(report.from); ts < Date.parse(report.to); ts += HOUR) {
      const [from, to] = [ts, ts + HOUR].map((time) => new Date(time).toISOString());
      cost += used(IMPORT_ID, { from, to }) * readingAt(PRICE_ID, from!);
    }
    expect(report).toMatchObject({ cost: expect.closeTo(cost, 1), currency: '€', priceSource: PRICE_ID });
  });

  it('ranks the devices, and names those that it could not cover', () => {
    expect(report.devices).toMatchObject([
      { name: 'PC Steckdose', room: 'Büro', standbyWatts: 6 },
      { name: 'Waschmaschine', fromPower: true },
      { name: 'Kaffeemaschine', room: 'Küche' },
    ]);
    expect(report.metered + report.unmetered).toBeCloseTo(report.consumption, 2);
    expect(gaps(report)).toMatch(/^Not logged: .*Ersatzstecker/);
  });

  it('takes a written month for that month', async () => {
    expect((await home.ai.data('energy_report', { from: report.compared.from.slice(0, 7) })).to).toBe(
      report.compared.to,
    );
  });

  it('reports on one room', async () => {
    const kitchen = await home.ai.data('energy_report', { from: 'gestern', room: 'küche' });
    expect(kitchen).toMatchObject({ room: 'Küche', consumption: 0.26, meters: [], interval: '1h' });
    expect(ranked(kitchen)).toEqual([['Kaffeemaschine', 0.26]]);
    expect((await home.ai.failure('energy_report', { from: 'gestern', room: 'Garage' })).error).toMatch(/No meter or/);
  });

  it('gives no change in percent against a time that is known only in part', async () => {
    const { compared } = await home.ai.data('energy_report', { from: '-300d', compare: 'previous' });
    expect([compared.changePercent, compared.coverage]).toEqual([undefined, expect.closeTo(128 / 300, 2)]);
    expect(gaps(compared)).toMatch(/only a part/);
  });

  it.each([
    [{ from: '2020', to: '2020' }, /No meter has logged values/],
    [{ from: '1999-01-01' }, /at most 1830 days/],
    [{ from: 'tomorrow' }, /future/],
  ])('refuses %j', async (args, error) => {
    expect((await home.ai.failure('energy_report', args)).error).toMatch(error);
  });
});

describe('counts nothing twice', () => {
  it('among tariff registers, phases, daily counters, aliases and statistics', async () => {
    const plug = 'sonoff.1.Gefriertruhe';
    const report = await reportOf([
      counter('smartmeter.1.1-0:1_8_0__255.value', 'kWh', 1),
      counter('smartmeter.1.1-0:1_8_1__255.value', 'kWh', 0.7),
      counter('smartmeter.1.1-0:1_8_2__255.value', 'kWh', 0.3),
      level('smartmeter.1.1-0:36_7_0__255.value', 'W', 300),
      counter('tibberlink.1.Homes.a1.LiveMeasurement.accumulatedConsumption', 'kWh', 1),
      holder(plug, 'Gefriertruhe', 'channel'),
      counter(`${plug}.ENERGY_Total`, 'kWh', 0.05, { role: 'value.power.consumption' }),
      counter(`${plug}.ENERGY_Today`, 'kWh', 0.05, { role: 'value.power.consumption' }),
      level(`${plug}.ENERGY_Yesterday`, 'kWh', 1.2),
      level(`${plug}.ENERGY_Power`, 'W', 50, { role: 'value.power' }),
      counter('alias.0.Truhe.Energie', 'Wh', 50, { alias: { id: `${plug}.ENERGY_Total`, read: 'val * 1000' } }),
      counter('0_userdata.0.Strom.Truhe_kWh', 'kWh', 0.05),
      counter('sourceanalytix.0.sonoff__1__Gefriertruhe.cumulativeReading', 'kWh', 0.05),
      holder('shelly.1.SHEM-3#A1#1', 'Stromzähler Wärmepumpe'),
      ...[0, 1, 2].map((phase) => counter(`shelly.1.SHEM-3#A1#1.Emeter${phase}.Total`, 'Wh', 100)),
      counter('shelly.1.SHEM-3#A1#1.Total.ConsumedPower', 'Wh', 300),
      level('go-e.0.energy.power', 'kW', noon(0.5)),
      level('go-e.0.max_load', 'kWh', 40),
    ]);
    expect(report).toMatchObject({
      consumption: 24,
      gridImport: 24,
      metered: 10.4,
      unmetered: 13.6,
      standbyWatts: 1000,
    });
    expect(report.devices.map(({ kWh }: any) => kWh)).toEqual([7.2, 2, 1.2]);
    expect(gaps(report)).toMatch(
      /same gridImport.*accumulatedConsumption[^]*Counted once: 0_userdata.0.Strom.Truhe_kWh/,
    );
  });

  it('but adds up phases without a total, and lists the outputs of one device apart', async () => {
    const [main, relay] = ['shelly.2.shellypro3em#a2#1', 'shelly.2.shellyplus2pm#a3#1'];
    const report = await reportOf([
      holder(main, 'Shelly 3EM Hausanschluss'),
      unlogged(`${main}.EMData0.TotalActiveEnergy`, 'Wh'),
      ...['A', 'B', 'C'].map((phase) => counter(`${main}.EMData0.TotalActiveEnergy${phase}`, 'Wh', 200)),
      level(`${main}.EM0.TotalApparentPower`, 'VA', 700, { role: 'value.power' }),
      holder(relay, 'Werkstatt'),
      counter(`${relay}.Relay0.Energy`, 'Wh', 20),
      level(`${relay}.Relay0.Power`, 'W', 20),
      counter(`${relay}.Relay0.ReturnedEnergy`, 'Wh', 5),
      counter(`${relay}.Relay1.Energy`, 'Wh', 10),
      level(`${relay}.Relay1.LimitPower`, 'W', 3500),
    ]);
    expect(report).toMatchObject({ consumption: 14.4, metered: 0.72 });
    expect(ranked(report)).toEqual([
      ['Werkstatt 0', 0.48],
      ['Werkstatt 1', 0.24],
    ]);
  });

  it('where an inverter and a plug measure one plant, beside a second plant', async () => {
    const report = await reportOf([
      counter('fronius.0.meter.0.EnergyReal_WAC_Plus_Absolute', 'Wh', noon(0, 500)),
      counter('fronius.0.meter.0.EnergyReal_WAC_Minus_Absolute', 'Wh', noon(2000)),
      counter('fronius.0.site.E_Total', 'Wh', noon(2500)),
      counter('fronius.0.inverter.1.TOTAL_ENERGY', 'Wh', noon(2500)),
      counter('opendtu.1.total.yieldtotal', 'kWh', noon(0.5)),
      holder('shelly.3.SHPLG-S#A4#1', 'Balkonkraftwerk'),
      counter('shelly.3.SHPLG-S#A4#1.Relay0.Energy', 'Wh', noon(490)),
      holder('shelly.3.SHPLG-S#A5#1', 'Solar Pumpe'),
      counter('shelly.3.SHPLG-S#A5#1.Relay0.Energy', 'Wh', noon(50)),
    ]);
    expect(report).toMatchObject({ gridImport: 10, feedIn: 8, production: 12, selfUse: 4, consumption: 14 });
    expect(report).toMatchObject({
      selfUsePercent: 33.3,
      selfSufficiencyPercent: 28.6,
      devices: [{ name: 'Solar Pumpe' }],
    });
  });

  it('and says so where the devices exceed the home, until the owner leaves one out', async () => {
    const parts = [
      counter('0_userdata.0.Zähler.Netzbezug', 'kWh', 1),
      counter('0_userdata.0.Zähler.Unterverteilung', 'kWh', 0.9),
      counter('0_userdata.0.Zähler.Server', 'kWh', 0.5),
    ];
    const report = await reportOf(parts);
    expect([report.consumption, report.unmetered]).toEqual([24, undefined]);
    expect(gaps(report)).toMatch(/add up to more/);
    const energyMeters = [{ id: ' 0_userdata.0.Zähler.Unterverteilung ', measures: 'Nothing' }];
    expect(await reportOf(parts, {}, { energyMeters })).toMatchObject({ metered: 12, unmetered: 12 });
  });
});

describe('works out', () => {
  it('both directions and a battery from powers without units', async () => {
    const report = await reportOf([
      level('e3dc-rscp.0.EMS.POWER_PV', undefined, noon(4000)),
      level('e3dc-rscp.0.EMS.POWER_BAT', undefined, noon(1500, -250)),
      level('e3dc-rscp.0.EMS.POWER_GRID', undefined, noon(-2100, 150)),
    ]);
    expect(report).toMatchObject({ production: 16, feedIn: 8.4, gridImport: 3, batteryCharge: 6, batteryDischarge: 5 });
    expect(report).toMatchObject({ consumption: 9.6, standbyWatts: 400 });
  });

  it('a day from readings that fall beside midnight, across an outage and a false reading', async () => {
    const main = counter('sonoff.2.Lesekopf.SML_in', 'kWh', 0.5, {}, 20 * 60_000);
    main.samples = main.samples!.flatMap((sample, index) =>
      index === 60
        ? { ...sample, val: sample.val! + 65_535 }
        : index === 40
          ? { ...sample, val: null }
          : index > 40 && index < 55
            ? []
            : sample,
    );
    const report = await reportOf([holder('sonoff.2.Lesekopf', 'Lesekopf', 'channel'), main]);
    expect(report).toMatchObject({ consumption: 12, coverage: 1 });
    expect(gaps(report)).toMatch(/False readings were left out: Lesekopf/);
  });

  it('what a plug used on the day on which it counted, after days of rest', async () => {
    const plug = counter('zigbee2mqtt.1.0xa1.energy', 'kWh', 0);
    plug.samples = [0, 1, 60].map((hour, index) => ({ ts: START + hour * HOUR, val: 10 + index * 1.5 }));
    const report = await reportOf([holder('zigbee2mqtt.1.0xa1', 'Trockner'), plug]);
    expect([report.consumption, ranked(report)]).toEqual([undefined, [['Trockner', 1.5]]]);
    expect(gaps(report)).toMatch(/cannot be worked out without the values of the main meter/);
  });

  it('no consumption from a solar home whose feed-in is not logged, and no figure without a unit', async () => {
    const report = await reportOf([
      counter('smartmeter.2.1-0:1_8_0__255.value', 'kWh', 0.5),
      unlogged('smartmeter.2.1-0:2_8_0__255.value', 'kWh'),
      counter('opendtu.2.total.yieldtotal', 'kWh', noon(1)),
      counter('mqtt.1.sauna.energy', undefined, 7, { role: 'value.energy', name: 'Sauna' }),
    ]);
    expect([report.gridImport, report.production, report.consumption, report.selfUse]).toEqual([
      12,
      4,
      undefined,
      undefined,
    ]);
    for (const gap of [/Not logged: .*\(feedIn\)/, /No unit: Sauna/]) expect(gaps(report)).toMatch(gap);
  });

  it('that a lone three-phase meter is the main one, and says that it is a guess', async () => {
    const report = await reportOf([
      holder('shelly.4.SHEM-3#A6#1', 'Device SHEM-3#A6#1'),
      counter('shelly.4.SHEM-3#A6#1.Total.ConsumedPower', 'Wh', 500),
    ]);
    expect([report.consumption, report.devices]).toEqual([12, []]);
    expect(gaps(report)).toMatch(/Taken for the main meter/);
  });
});

describe('is not misled', () => {
  const grid = (instance: number, sold: Course = noon(0.1)) => [
    counter(`smartmeter.${instance}.1-0:1_8_0__255.value`, 'kWh', 1),
    counter(`smartmeter.${instance}.1-0:2_8_0__255.value`, 'kWh', sold),
  ];

  it.each([
    ['modbus.1.inputRegisters', { '30529_Gesamtertrag': 2, '30535_Tagesertrag': 2, '30775_PV_Leistung': 2000 }],
    ['0_userdata.0.PV', { Erzeugung: 2, Eigenverbrauch: 1.9, String_1: 1, String_2: 1, Leistung: 2000 }],
    ['0_userdata.0.Solar', { Ost: 1, West: 1, Ost_Watt: 1000 }],
  ])('by the states of one plant in %s', async (folder, states) => {
    const parts = Object.entries(states).map(([key, amount]) =>
      amount > 100 ? level(`${folder}.${key}`, 'W', noon(amount)) : counter(`${folder}.${key}`, 'kWh', noon(amount)),
    );
    expect(await reportOf([...grid(4), ...parts])).toMatchObject({ production: 8, consumption: 31.6, devices: [] });
  });

  it('by the names of plugs, nor by copies of the main meter', async () => {
    const names = ['PC_Max', 'Gas-Therme', 'Klimaanlage Inverter', 'Balkonkraftwerk Einspeisung'];
    const report = await reportOf([
      holder('sonoff.3.Lesekopf', 'Lesekopf', 'channel'),
      counter('sonoff.3.Lesekopf.MT175_Total_in', 'kWh', 1),
      counter('sonoff.3.Lesekopf.MT175_Total_out', 'kWh', noon(0.1)),
      counter('0_userdata.0.Strom.Verbrauch_heute', 'kWh', 1),
      ...names.flatMap((name, index) => [
        holder(`sonoff.3.${name}`, name, 'channel'),
        counter(`sonoff.3.${name}.ENERGY_Total`, 'kWh', noon(0.5 - index / 10), { name: `${name} ENERGY  Total` }),
      ]),
    ]);
    expect(report).toMatchObject({ gridImport: 24, feedIn: 0.4, production: 0.8 });
    expect(report.devices.map(({ name }: any) => name)).toEqual(names.slice(0, 3));
  });

  it('by a clamp that has the yield in its returned counter', async () => {
    const clamp = 'shelly.5.SHEM#A7#1';
    const parts = [
      holder(clamp, 'PV Anlage'),
      counter(`${clamp}.Emeter0.Total`, 'Wh', 2),
      counter(`${clamp}.Emeter0.Total_Returned`, 'Wh', noon(400)),
    ];
    expect(await reportOf([...grid(5), ...parts])).toMatchObject({ production: 1.6, selfUse: 1.2 });
  });

  it('by a battery, whether or not its sign is known', async () => {
    const [sun, battery] = [level('fronius.1.site.P_PV', 'W', noon(1000)), noon(-900, 100)];
    expect(await reportOf([...grid(6), sun, level('fronius.1.site.P_Akku', 'W', battery)])).toMatchObject({
      consumption: 26,
    });
    const parts = [...grid(6), sun, level('modbus.2.holdingRegisters.Batterie_Leistung', 'W', battery)];
    const unsure = await reportOf(parts);
    expect([unsure.devices, unsure.standbyWatts]).toEqual([[], undefined]);
    expect(gaps(unsure)).toMatch(/Which sign is charging[^]*what the battery took/);
    const energyMeters = [{ id: parts[3]!.object._id, measures: 'batteryDischarge' }];
    expect(await reportOf(parts, {}, { energyMeters })).toMatchObject({ consumption: 26, standbyWatts: 1100 });
  });

  it('by more feed-in than the metered plant made, and still knows the standby load', async () => {
    const report = await reportOf([...grid(7, noon(3)), counter('opendtu.3.total.yieldtotal', 'kWh', noon(0.5))]);
    expect([report.consumption, report.selfUse, report.standbyWatts]).toEqual([undefined, undefined, 1000]);
    expect(gaps(report)).toMatch(/more was fed in/);
  });

  it('by a meter that the owner names as a whole', async () => {
    const meter = 'shelly.6.SHEM-3#A8#1';
    const parts = [
      holder(meter, 'Wärmepumpe'),
      counter(`${meter}.Total.ConsumedPower`, 'Wh', 500),
      counter(`${meter}.Total.Total_Returned`, 'Wh', 50),
    ];
    expect(ranked(await reportOf(parts))).toEqual([['Wärmepumpe', 12]]);
    const report = await reportOf(parts, {}, { energyMeters: [{ id: `${meter}.*`, measures: 'gridImport' }] });
    expect(report).toMatchObject({ gridImport: 12, feedIn: 1.2, devices: [] });
    expect(gaps(report)).toMatch(/each phase for itself/);
  });
});

it('leaves out what the user may not read, and does not name it', async () => {
  const reading = { read: true, list: true };
  await home.iobroker.addGroup('guests', { object: reading, state: reading });
  const defaultUser = await home.iobroker.addUser('guest', 'guest', ['guests']);
  const closed = (part: Part): Part => ({
    ...part,
    object: {
      ...part.object,
      acl: { owner: 'system.user.admin', ownerGroup: 'system.group.administrator', object: 0x664, state: 0x600 },
    },
  });
  const parts = [
    closed(counter('0_userdata.0.Privat.Sauna', 'kWh', 0.4)),
    closed(level('0_userdata.0.Privat.Strompreis', '€/kWh', 0.3)),
    counter('alias.0.Blick.Sauna', 'kWh', 0.4, { alias: { id: '0_userdata.0.Privat.Sauna' } }),
    counter('smartmeter.8.1-0:1_8_0__255.value', 'kWh', 1),
  ];
  expect(await reportOf(parts)).toMatchObject({ metered: 9.6, cost: 7.2 });
  const report = await reportOf(parts, {}, { defaultUser });
  expect([report.consumption, report.cost, report.devices]).toEqual([24, undefined, []]);
  expect(JSON.stringify(report)).not.toMatch(/Sauna|Privat/);
});

describe('the cost', () => {
  const meters = () => [
    counter('smartmeter.3.1-0:1_8_0__255.value', 'kWh', noon(0, 1)),
    counter('smartmeter.3.1-0:2_8_0__255.value', 'kWh', noon(2)),
    level('0_userdata.0.Fernwärme', '€/kWh', 0.12),
    level('0_userdata.0.Tarif', 'ct/kWh', (hour) => (hour < 6 ? 20 : 40)),
  ];

  it.each([
    [{}, { cost: 6.8, averagePrice: 0.34, priceSource: '0_userdata.0.Tarif' }],
    [
      { energyPrice: '0,32', feedInPrice: '8,2 ct' },
      { cost: 6.4, feedInCredit: 0.66, priceSource: 'setting' },
    ],
    [
      { energyPrice: 32, feedInPrice: '0_userdata.0.Tarif' },
      { cost: 6.4, feedInCredit: 3.2 },
    ],
    [
      { energyPrice: 'cheap' },
      { notCovered: expect.arrayContaining([expect.stringMatching(/energyPrice is neither/)]) },
    ],
  ])('with the settings %j', async (native, expected) => {
    expect(await reportOf(meters(), {}, native)).toMatchObject(expected);
  });
});
