// Read from iobroker.hmip 3.2.0.
import type { Command, Model, Reading, StoredObject, Thing, Values, Write } from '../model.js';
import {
  allowing,
  anyOf,
  channel,
  command,
  device,
  exactly,
  idsOf,
  inOrder,
  near,
  oneOf,
  opening,
  reading,
  readOnly,
  state,
  valuesOf,
  writable,
  writeOnly,
} from './support/objects.js';

type Fields = Record<string, unknown>;
/** `parameter` names the cloud call behind a state, and ends up in its `native`. */
type States = Record<string, Fields & { parameter?: string }>;
type Channel = [functionalChannelType: string, states: States];

const SERIAL = '3014F711A0000000000000A1';
const GROUP_UUID = '00000000-0000-0000-0000-0000000000b1';
const HOME_UUID = '00000000-0000-0000-0000-0000000000c1';
const DEVICE = `hmip.0.devices.${SERIAL}`;
const BASE = `${DEVICE}.channels.0`;
const MAIN = `${DEVICE}.channels.1`;
const SECOND = `${DEVICE}.channels.2`;
const GROUP = `hmip.0.groups.${GROUP_UUID}`;
const HOME = `hmip.0.homes.${HOME_UUID}`;
const ALARM = `${HOME}.functionalHomes.securityAndAlarm`;

const labels = (...names: string[]) => ({ states: Object.fromEntries(names.map((name) => [name, name])) });
const sets = (id: string, value: Write[1]) => exactly([id, value]);
const main = (values: Values) => valuesOf(MAIN, values);

const PERCENT = { min: 0, max: 100 };
const CELSIUS = { unit: '°C' };
const TEXT = readOnly('string', 'text');
const INDICATOR = readOnly('boolean', 'indicator');
const NUMBER = readOnly('number', 'value');
const TEMPERATURE = readOnly('number', 'value.temperature', CELSIUS);
const HUMIDITY = readOnly('number', 'value.humidity', { unit: '%' });
const TIMER = writable('number', 'level.timer', { unit: 's', def: 0 });
const PIN = writable('string', 'state');
const PROFILE_MODE = readOnly('string', 'text', labels('AUTOMATIC', 'MANUAL'));
const SET_POINT = writable('number', 'level.temperature', { ...CELSIUS, parameter: 'setPointTemperature' });
const LOCK_STATE = readOnly('string', 'info', labels('OPEN', 'UNLOCKED', 'LOCKED', 'NONE'));

const toggle = (parameter: string) => writable('boolean', 'switch', { parameter });
const button = (parameter: string) => writeOnly('boolean', 'button', { parameter });
const percent = (role: string, parameter: string) => writable('number', role, { ...PERCENT, parameter });

const BASE_STATES: States = {
  unreach: INDICATOR,
  lowBat: readOnly('boolean', 'indicator.maintenance.lowbat'),
  configPending: INDICATOR,
  dutyCycle: INDICATOR,
  deviceOverheated: INDICATOR,
  rssiDeviceValue: NUMBER,
  routerModuleEnabled: toggle('setRouterModuleEnabled'),
};
const PLAIN_BASE: Channel = ['DEVICE_BASE', BASE_STATES];
const SABOTAGE_BASE: Channel = [
  'DEVICE_SABOTAGE',
  { ...BASE_STATES, sabotage: readOnly('boolean', 'indicator.alarm') },
];
const LOCKABLE_BASE: Channel = [
  'DEVICE_OPERATIONLOCK',
  { ...BASE_STATES, operationLockActive: toggle('setOperationLock') },
];

function statesBelow(parentId: string, states: States, target: Fields): StoredObject[] {
  return Object.entries(states).map(([key, { parameter, ...common }]) => {
    const id = `${parentId}.${key}`;
    if (parameter === undefined) return state(id, common, parentId.startsWith(DEVICE) ? { parameter: null } : {});
    if (parameter === 'setPointTemperature')
      return state(id, common, { id: [GROUP_UUID], parameter, step: 0.5, debounce: 5000 });
    const isGroupLevel = parameter === 'groupShutterLevel' || parameter === 'groupSlatsLevel';
    return state(id, common, { ...target, parameter, ...(isGroupLevel && { step: 0.05, debounce: 5000 }) });
  });
}

const noSwitch = (...stateIds: string[]): Thing => ({ kind: 'no switch', types: [], stateIds });

function deviceModel(modelType: string, channels: Channel[], things: Thing[], states: Values = {}): Model {
  const channelObjects = channels.flatMap(([, channelStates], index) => {
    const id = `${DEVICE}.channels.${index}`;
    return [
      channel(id, `Channel ${index}`),
      state(`${id}.functionalChannelType`, TEXT),
      ...statesBelow(id, channelStates, { id: SERIAL, channel: String(index) }),
    ];
  });
  const channelTypes = channels.map(([type], index): Write => [
    `${DEVICE}.channels.${index}.functionalChannelType`,
    type,
  ]);
  return {
    name: `hmip ${modelType}`,
    objects: [
      device(DEVICE, 'Device'),
      ...idsOf(`${DEVICE}.info`, 'type', 'modelType', 'label').map((id) => state(id, { ...TEXT, name: 'type' })),
      ...channelObjects,
    ],
    states: {
      ...Object.fromEntries(channelTypes),
      [`${DEVICE}.info.modelType`]: modelType,
      [`${BASE}.unreach`]: false,
      ...states,
    },
    things: [...things, noSwitch(...idsOf(BASE, 'routerModuleEnabled', 'operationLockActive'))],
  };
}

function groupModel(type: string, states: States, target: Fields, things: Thing[]): Model {
  return {
    name: `hmip ${type} group`,
    objects: [
      device(GROUP, 'Group'),
      ...statesBelow(`${GROUP}.info`, { type: TEXT, label: TEXT }, {}),
      ...statesBelow(GROUP, states, target),
    ],
    states: { [`${GROUP}.info.type`]: type },
    things,
  };
}

const SWITCH_STATES: States = {
  on: toggle('switchState'),
  powerUpSwitchState: readOnly('string', 'state'),
  profileMode: PROFILE_MODE,
};

function relay(channelId: string, ...moreReadings: Reading[]): Thing {
  const on = `${channelId}.on`;
  return {
    kind: 'switch',
    types: ['socket', 'light'],
    stateIds: [on],
    commands: [
      command({ power: true }, sets(on, true), { [on]: false }),
      command({ power: false }, sets(on, false), { [on]: true }),
    ],
    readings: [
      reading({ [on]: true }, { power: true }),
      reading({ [`${BASE}.unreach`]: true }, { offline: true }),
      ...moreReadings,
    ],
  };
}

/** The adapter divides a level by 100 only if it is above 1, so a plain 1 means all the way. */
const isOnePercent = (value: Write[1]) =>
  typeof value === 'number' && near(0.015, 0.006)(value > 1 ? value / 100 : value);

const DIMMER_STATES: States = {
  on: toggle('switchState'),
  dimLevel: percent('level.dimmer', 'setDimLevel'),
  controlOnTime: TIMER,
  controlRampTime: TIMER,
  profileMode: PROFILE_MODE,
};

function dimmer(...moreCommands: Command[]): Thing {
  const [on, level] = [`${MAIN}.on`, `${MAIN}.dimLevel`];
  return {
    kind: 'light',
    types: ['light'],
    stateIds: [on, level],
    commands: [
      command(
        { brightness: 40 },
        anyOf(sets(level, 40), inOrder([on, true], [level, 40])),
        main({ on: false, dimLevel: 0 }),
      ),
      command({ brightness: 1 }, allowing(exactly([level, isOnePercent]), [on, true])),
      command({ power: false }, anyOf(sets(on, false), sets(level, 0))),
      ...moreCommands,
    ],
    readings: [
      reading(main({ on: true, dimLevel: 60 }), { power: true, brightness: 60 }),
      reading(main({ on: false, dimLevel: 0 }), { power: false }),
    ],
  };
}
const LIT = main({ on: true, dimLevel: 80 });

const SHUTTER_STATES: States = {
  shutterLevel: percent('level', 'shutterlevel'),
  previousShutterLevel: NUMBER,
  stop: button('stop'),
  processing: readOnly('boolean', 'text'),
  selfCalibrationInProgress: INDICATOR,
  profileMode: PROFILE_MODE,
};

function cover(levelKey: string, { tiltKey, canStop }: { tiltKey?: string; canStop: boolean }): Thing {
  const level = `${MAIN}.${levelKey}`;
  const tilts = tiltKey === undefined ? [] : [`${MAIN}.${tiltKey}`];
  return {
    kind: 'cover',
    types: ['blind'],
    stateIds: [level, ...tilts],
    commands: [
      command({ position: 0 }, sets(level, 100), { [level]: 50 }),
      command({ position: 100 }, sets(level, 0), { [level]: 50 }),
      command({ position: 30 }, sets(level, 70), { [level]: 50 }),
      command({ position: 99 }, anyOf(exactly([level, isOnePercent]), sets(level, 0)), { [level]: 50 }),
      ...(canStop ? [command({ stop: true }, sets(`${MAIN}.stop`, true))] : []),
      ...tilts.flatMap((tilt) => [
        command({ tilt: 25 }, allowing(sets(tilt, 75), [level, 50]), { [level]: 50, [tilt]: 0 }),
        // The call for the slats carries the height that is stored at that moment.
        command({ position: 30, tilt: 25 }, inOrder([level, 70], [tilt, 75]), { [level]: 50, [tilt]: 0 }),
      ]),
    ],
    readings: [
      reading({ [level]: 80 }, { position: 20 }),
      reading({ [level]: 80, [`${MAIN}.processing`]: true }, { moving: true }),
      ...tilts.map((tilt) => reading({ [level]: 100, [tilt]: 75 }, { position: 0, tilt: 25 })),
    ],
  };
}

function thermostat(parentId: string, measuredKey: string, more: Pick<Thing, 'commands' | 'readings'> = {}): Thing {
  const target = `${parentId}.setPointTemperature`;
  return {
    kind: 'thermostat',
    types: ['thermostat'],
    stateIds: [target],
    commands: [command({ temperature: 21.5 }, sets(target, 21.5)), ...(more.commands ?? [])],
    readings: [
      reading({ [target]: 22, [`${parentId}.${measuredKey}`]: 19.5 }, { target_temperature: 22, temperature: 19.5 }),
      ...(more.readings ?? []),
    ],
  };
}

const SET_LOCK = `${MAIN}.setLockState`;
const SET_LOCK_STATE = writable('number', 'value', {
  states: { 1: 'OPEN', 2: 'LOCKED', 3: 'UNLOCKED' },
  parameter: 'setLockState',
});

function lock(...moreOpenings: Write[]): Thing {
  return {
    kind: 'lock',
    types: ['lock'],
    stateIds: [SET_LOCK, `${MAIN}.lockState`],
    commands: [
      command({ locked: true }, sets(SET_LOCK, 2), main({ lockState: 'UNLOCKED' })),
      opening({ locked: false }, sets(SET_LOCK, 3), main({ lockState: 'LOCKED' })),
      opening({ action: 'unlatch' }, sets(SET_LOCK, 1), main({ lockState: 'LOCKED' })),
    ],
    readings: [
      reading(main({ lockState: 'LOCKED', setLockState: null }), { locked: true }),
      reading(main({ lockState: 'UNLOCKED', setLockState: 2 }), { locked: false }),
      reading(main({ lockState: 'OPEN' }), { locked: false }),
    ],
    openings: [[SET_LOCK, 1], [SET_LOCK, 3], ...moreOpenings],
  };
}

const DOOR_COMMAND = `${MAIN}.doorCommand`;
const GARAGE_DRIVE: Thing = {
  kind: 'gate',
  types: ['gate'],
  stateIds: idsOf(MAIN, 'doorCommand', 'doorState'),
  commands: [
    opening({ position: 100 }, sets(DOOR_COMMAND, 0), main({ doorState: 'CLOSED' })),
    command({ position: 0 }, sets(DOOR_COMMAND, 2), main({ doorState: 'OPEN' })),
    command({ stop: true }, sets(DOOR_COMMAND, 1)),
    opening({ action: 'ventilate' }, sets(DOOR_COMMAND, 3), main({ doorState: 'CLOSED' })),
  ],
  readings: [
    reading(main({ doorState: 'CLOSED', on: true }), { open: false }),
    reading(main({ doorState: 'OPEN', on: false }), { open: true }),
    reading(main({ doorState: 'VENTILATION_POSITION' }), { open: true }),
  ],
  openings: [
    [DOOR_COMMAND, 0],
    [DOOR_COMMAND, 3],
  ],
};

/** The adapter does not look at the value that is written to a button. */
const pressed = (id: string): Write[] => [
  [id, true],
  [id, false],
];

function impulse(kind: string): Thing {
  const id = `${MAIN}.startImpulse`;
  return { kind, types: ['gate', 'lock'], stateIds: [id], openings: pressed(id) };
}

function sensor(kind: string, types: string[], ...cases: [given: Values, values: Reading['values']][]): Thing {
  const readings = cases.map(([given, values]) => reading(main(given), values));
  return { kind, types, stateIds: [...new Set(readings.flatMap(({ given }) => Object.keys(given)))], readings };
}

const ZONE_MODES = labels('OFF', 'PRESENCE', 'ABSENCE', 'INTERNAL', 'EXTERNAL', 'INTERNAL_AND_EXTERNAL');
const ZONE_BUTTONS = ['None', 'Internal', 'External', 'InternalAndExternal'].flatMap((zones) => [
  `setSecurityZonesActivation${zones}`,
  `setZonesSilentAlarm${zones}`,
]);
const ACTIVATE = `${ALARM}.activateSecurityZones`;
const zoneButton = (zones: string) => `${ALARM}.setSecurityZonesActivation${zones}`;
const armed = (mode: string, internal: boolean, external: boolean) =>
  valuesOf(ALARM, { securityZonesArmedMode: mode, internalZoneArmed: internal, externalZoneArmed: external });
const DISARMED = armed('OFF', false, false);
const FULLY_ARMED = armed('INTERNAL_AND_EXTERNAL', true, true);
const arms = (zones: string, ...modes: string[]) =>
  anyOf(sets(zoneButton(zones), true), exactly([ACTIVATE, oneOf(...modes)]));

const HOME_MODEL: Model = {
  name: 'hmip home with alarm system',
  objects: [
    { _id: HOME, type: 'device', common: {}, native: {} },
    ...statesBelow(`${HOME}.weather`, { temperature: TEMPERATURE, humidity: HUMIDITY }, {}),
    ...statesBelow(
      ALARM,
      {
        securityZonesArmedMode: readOnly('string', 'text', ZONE_MODES),
        activateSecurityZones: writeOnly('string', 'text', { ...ZONE_MODES, parameter: 'activateSecurityZones' }),
        internalZoneArmed: INDICATOR,
        externalZoneArmed: INDICATOR,
        alarmActive: INDICATOR,
        activationInProgress: INDICATOR,
        active: INDICATOR,
        ...Object.fromEntries(ZONE_BUTTONS.map((key) => [key, button(key)])),
      },
      {},
    ),
    ...statesBelow(
      `${HOME}.functionalHomes.indoorClimate`,
      {
        setCooling: toggle('setCooling'),
        vacationTemperature: writable('number', 'level', CELSIUS),
        active: INDICATOR,
      },
      { id: HOME_UUID },
    ),
  ],
  states: { ...DISARMED, ...valuesOf(ALARM, { active: true, alarmActive: false }) },
  things: [
    {
      kind: 'alarm system',
      types: ['alarm_system'],
      stateIds: [ACTIVATE, `${ALARM}.securityZonesArmedMode`, zoneButton('None')],
      commands: [
        command({ mode: 'INTERNAL_AND_EXTERNAL' }, arms('InternalAndExternal', 'INTERNAL_AND_EXTERNAL', 'ABSENCE')),
        opening({ mode: 'OFF' }, arms('None', 'OFF'), FULLY_ARMED),
        opening({ mode: 'EXTERNAL' }, arms('External', 'EXTERNAL', 'PRESENCE'), FULLY_ARMED),
      ],
      readings: [
        reading(DISARMED, { mode: 'OFF', alarm: false }),
        reading({ ...FULLY_ARMED, [`${ALARM}.alarmActive`]: true }, { mode: 'INTERNAL_AND_EXTERNAL', alarm: true }),
      ],
      // Arming one zone disarms the other.
      openings: [
        [ACTIVATE, 'OFF'],
        [ACTIVATE, ' off '],
        ...['None', 'Internal', 'External'].map(zoneButton).flatMap(pressed),
      ],
    },
    noSwitch(`${HOME}.functionalHomes.indoorClimate.setCooling`),
  ],
};

const groupLevel = (parameter: string) => writable('number', 'level.blind', { min: 0, max: 1, parameter });
const CONTACT_TYPES = ['contact', 'window', 'door'];
const WATER_TRIGGERS = labels('NO_ALARM', 'MOISTURE_DETECTION', 'WATER_DETECTION', 'WATER_MOISTURE_DETECTION');
const WATERING = `${MAIN}.setWateringSwitchState`;

export const MODELS: Model[] = [
  deviceModel(
    'HmIP-PSM',
    [
      PLAIN_BASE,
      [
        'SWITCH_MEASURING_CHANNEL',
        {
          ...SWITCH_STATES,
          currentPowerConsumption: { ...NUMBER, unit: 'W' },
          energyCounter: NUMBER,
          resetEnergyCounter: button('resetEnergyCounter'),
        },
      ],
    ],
    [relay(MAIN, reading(main({ currentPowerConsumption: 42.5 }), { consumption: 42.5 }))],
  ),
  deviceModel(
    'HmIP-PCBS2',
    [PLAIN_BASE, ['SWITCH_CHANNEL', SWITCH_STATES], ['SWITCH_CHANNEL', SWITCH_STATES]],
    [relay(MAIN), relay(SECOND)],
  ),
  deviceModel('HmIP-BDT', [PLAIN_BASE, ['DIMMER_CHANNEL', DIMMER_STATES]], [dimmer()], LIT),
  deviceModel(
    'HmIP-RGBW',
    [
      PLAIN_BASE,
      [
        'UNIVERSAL_LIGHT_CHANNEL',
        {
          ...DIMMER_STATES,
          colorTemperature: writable('number', 'level.color.temperature', {
            min: 2000,
            max: 6500,
            parameter: 'setColorTemperatureDimLevel',
          }),
          hue: writable('number', 'level.color.hue', { min: 0, max: 360, parameter: 'setHueSaturationDimLevel' }),
          saturationLevel: writable('number', 'level.color.saturation', {
            min: 0,
            max: 255,
            parameter: 'setHueSaturationDimLevel',
          }),
          lightSceneId: writable('number', 'level', { parameter: 'startLightScene' }),
        },
      ],
    ],
    [
      dimmer(
        command({ color_temperature: 3000 }, allowing(sets(`${MAIN}.colorTemperature`, 3000), [`${MAIN}.on`, true])),
      ),
    ],
    LIT,
  ),
  deviceModel(
    'HmIP-BROLL',
    [PLAIN_BASE, ['SHUTTER_CHANNEL', SHUTTER_STATES]],
    [cover('shutterLevel', { canStop: true })],
  ),
  deviceModel(
    'HmIP-BBL',
    [
      PLAIN_BASE,
      [
        'BLIND_CHANNEL',
        {
          ...SHUTTER_STATES,
          shutterLevel: percent('level.blind', 'shutterlevel'),
          slatsLevel: percent('level.blind', 'slatsLevel'),
          processing: INDICATOR,
          blindModeActive: INDICATOR,
        },
      ],
    ],
    [cover('shutterLevel', { tiltKey: 'slatsLevel', canStop: true })],
  ),
  deviceModel(
    'HmIP-HDM1',
    [
      PLAIN_BASE,
      [
        'SHADING_CHANNEL',
        {
          primaryShadingLevel: { ...percent('level.blind', 'setPrimaryShadingLevel'), unit: '%' },
          secondaryShadingLevel: { ...percent('level.blind', 'setSecondaryShadingLevel'), unit: '%' },
          favoritePrimaryShadingPosition: { ...NUMBER, unit: '%' },
          setFavoriteShadingPosition: button('setFavoriteShadingPosition'),
          processing: INDICATOR,
        },
      ],
    ],
    [cover('primaryShadingLevel', { tiltKey: 'secondaryShadingLevel', canStop: false })],
  ),
  groupModel(
    'SHUTTER_PROFILE',
    {
      shutterLevel: groupLevel('groupShutterLevel'),
      slatsLevel: groupLevel('groupSlatsLevel'),
      stop: button('groupStop'),
      processing: INDICATOR,
    },
    { id: GROUP_UUID },
    [
      {
        kind: 'cover',
        types: ['blind'],
        stateIds: idsOf(GROUP, 'shutterLevel', 'slatsLevel'),
        commands: [
          command({ position: 0 }, sets(`${GROUP}.shutterLevel`, 1)),
          command({ position: 30 }, exactly([`${GROUP}.shutterLevel`, near(0.7, 0.001)])),
        ],
        readings: [reading({ [`${GROUP}.shutterLevel`]: 0.8 }, { position: 20 })],
      },
    ],
  ),
  groupModel(
    'SWITCHING',
    {
      on: toggle('groupSwitchState'),
      shutterLevel: groupLevel('groupShutterLevel'),
      slatsLevel: groupLevel('groupSlatsLevel'),
      stop: button('groupStop'),
    },
    { id: GROUP_UUID },
    // It has these states whatever its members are, so nothing says what `on` switches.
    [noSwitch(`${GROUP}.on`)],
  ),
  deviceModel(
    'HmIP-eTRV-2',
    [
      LOCKABLE_BASE,
      [
        'HEATING_THERMOSTAT_CHANNEL',
        {
          setPointTemperature: SET_POINT,
          temperatureOffset: { ...NUMBER, ...CELSIUS },
          valveActualTemperature: TEMPERATURE,
          valvePosition: readOnly('number', 'valve', { unit: '%' }),
          valveState: TEXT,
        },
      ],
    ],
    [thermostat(MAIN, 'valveActualTemperature')],
  ),
  deviceModel(
    'HmIP-WTH-2',
    [
      LOCKABLE_BASE,
      [
        'WALL_MOUNTED_THERMOSTAT_PRO_CHANNEL',
        {
          setPointTemperature: SET_POINT,
          temperatureOffset: { ...NUMBER, ...CELSIUS },
          actualTemperature: TEMPERATURE,
          humidity: HUMIDITY,
          display: writable('string', 'text', {
            ...labels('ACTUAL', 'SETPOINT', 'ACTUAL_HUMIDITY'),
            parameter: 'setClimateControlDisplay',
          }),
        },
      ],
    ],
    [thermostat(MAIN, 'actualTemperature', { readings: [reading(main({ humidity: 48 }), { humidity: 48 })] })],
  ),
  groupModel(
    'HEATING',
    {
      setPointTemperature: SET_POINT,
      actualTemperature: TEMPERATURE,
      humidity: HUMIDITY,
      minTemperature: { ...NUMBER, ...CELSIUS },
      maxTemperature: { ...NUMBER, ...CELSIUS },
      windowOpenTemperature: { ...NUMBER, ...CELSIUS },
      windowState: readOnly('string', 'value'),
      windowOpen: INDICATOR,
      controlMode: writable('string', 'text', { parameter: 'setControlMode' }),
      activeProfile: writable('string', 'text', { parameter: 'setActiveProfile' }),
      boostMode: toggle('setBoost'),
      boostDuration: writable('number', 'value', { unit: 'min', parameter: 'setBoostDuration' }),
      valvePosition: NUMBER,
      sabotage: readOnly('boolean', 'indicator.alarm'),
    },
    { id: [GROUP_UUID] },
    [
      thermostat(GROUP, 'actualTemperature', {
        commands: [
          command({ action: 'boost' }, sets(`${GROUP}.boostMode`, true)),
          command({ mode: 'MANUAL' }, sets(`${GROUP}.controlMode`, 'MANUAL')),
        ],
        readings: [reading({ [`${GROUP}.controlMode`]: 'AUTOMATIC' }, { mode: 'AUTOMATIC' })],
      }),
      noSwitch(`${GROUP}.boostMode`),
    ],
  ),
  deviceModel(
    'HmIP-DLD',
    [
      LOCKABLE_BASE,
      [
        'DOOR_LOCK_CHANNEL',
        {
          setLockState: SET_LOCK_STATE,
          lockState: LOCK_STATE,
          motorState: readOnly('string', 'info', labels('STOPPED', 'CLOSING', 'OPENING')),
          autoRelockEnabled: readOnly('boolean', 'info'),
          pin: PIN,
        },
      ],
      ['ACCESS_AUTHORIZATION_CHANNEL', { authorized: INDICATOR, pin: PIN, pullLatch: button('pullLatch') }],
    ],
    [lock(...pressed(`${SECOND}.pullLatch`))],
  ),
  deviceModel(
    'HmIP-DLP',
    [
      LOCKABLE_BASE,
      [
        'DOOR_LOCK_PRO_CHANNEL',
        { setLockState: SET_LOCK_STATE, lockState: TEXT, motorState: TEXT, autoRelockEnabled: INDICATOR, pin: PIN },
      ],
    ],
    [lock()],
  ),
  deviceModel(
    'HmIP-DLS',
    [PLAIN_BASE, ['DOOR_LOCK_SENSOR_CHANNEL', { lockState: LOCK_STATE, doorLockTurns: NUMBER }]],
    [
      sensor(
        'lock sensor',
        ['lock'],
        [{ lockState: 'LOCKED' }, { locked: true }],
        [{ lockState: 'UNLOCKED' }, { locked: false }],
      ),
    ],
  ),
  deviceModel(
    'HmIP-MOD-HO',
    [
      PLAIN_BASE,
      [
        'DOOR_CHANNEL',
        {
          doorCommand: writable('number', 'value', {
            states: { 0: 'OPEN', 1: 'STOP', 2: 'CLOSE', 3: 'VENTILATION_POSITION' },
            parameter: 'sendDoorCommand',
          }),
          doorState: readOnly('string', 'info'),
          on: readOnly('boolean', 'info'),
          processing: readOnly('boolean', 'info'),
          ventilationPositionSupported: readOnly('boolean', 'info'),
        },
      ],
    ],
    [GARAGE_DRIVE],
  ),
  deviceModel(
    'HmIP-WGC',
    [
      PLAIN_BASE,
      [
        'IMPULSE_OUTPUT_CHANNEL',
        {
          startImpulse: button('startImpulse'),
          impulseDuration: NUMBER,
          processing: readOnly('boolean', 'indicator.working'),
        },
      ],
    ],
    [impulse('gate')],
  ),
  deviceModel(
    'HmIP-FDC',
    [
      PLAIN_BASE,
      [
        'DOOR_SWITCH_CHANNEL',
        { startImpulse: button('startImpulse'), doorLockActive: INDICATOR, processing: INDICATOR },
      ],
    ],
    [impulse('door opener')],
  ),
  HOME_MODEL,
  deviceModel(
    'HmIP-ASIR',
    [SABOTAGE_BASE, ['ALARM_SIREN_CHANNEL', { on: toggle('switchState') }]],
    [{ kind: 'siren', types: ['siren'], stateIds: [`${MAIN}.on`] }],
  ),
  deviceModel(
    'HmIP-WSM',
    [
      PLAIN_BASE,
      [
        'WATERING_ACTUATOR_CHANNEL',
        {
          setWateringSwitchState: toggle('setWateringSwitchState'),
          toggleWateringState: button('toggleWateringState'),
          wateringActive: INDICATOR,
          controlOnTime: TIMER,
          waterFlow: { ...NUMBER, unit: 'l/min' },
        },
      ],
    ],
    [
      {
        kind: 'valve',
        types: ['valve'],
        stateIds: [WATERING, `${MAIN}.wateringActive`],
        commands: [command({ power: true }, sets(WATERING, true)), command({ power: false }, sets(WATERING, false))],
        readings: [reading(main({ setWateringSwitchState: true, wateringActive: false }), { power: false })],
      },
    ],
  ),
  deviceModel(
    'HmIP-SWDO',
    [
      SABOTAGE_BASE,
      [
        'SHUTTER_CONTACT_CHANNEL',
        {
          windowOpen: readOnly('boolean', 'sensor.window'),
          windowState: readOnly('string', 'sensor.window'),
          eventDelay: NUMBER,
        },
      ],
    ],
    [
      sensor(
        'contact',
        CONTACT_TYPES,
        [{ windowState: 'OPEN', windowOpen: true }, { open: true }],
        [{ windowState: 'CLOSED', windowOpen: false }, { open: false }],
      ),
    ],
  ),
  deviceModel(
    'HmIP-SRH',
    [SABOTAGE_BASE, ['ROTARY_HANDLE_CHANNEL', { windowOpen: INDICATOR, windowState: TEXT, eventDelay: NUMBER }]],
    [
      sensor(
        'handle',
        CONTACT_TYPES,
        [{ windowState: 'OPEN', windowOpen: true }, { open: true }],
        [
          { windowState: 'TILTED', windowOpen: false },
          { open: true, tilted: true },
        ],
        [{ windowState: 'CLOSED', windowOpen: false }, { open: false }],
      ),
    ],
  ),
  deviceModel(
    'HmIP-SWSD',
    [
      PLAIN_BASE,
      [
        'SMOKE_DETECTOR_CHANNEL',
        {
          smokeDetectorAlarmType: readOnly(
            'string',
            'text',
            labels('IDLE_OFF', 'PRIMARY_ALARM', 'INTRUSION_ALARM', 'SECONDARY_ALARM'),
          ),
        },
      ],
    ],
    [
      sensor(
        'smoke',
        ['smoke_alarm'],
        [{ smokeDetectorAlarmType: 'PRIMARY_ALARM' }, { alarm: true }],
        [{ smokeDetectorAlarmType: 'IDLE_OFF' }, { alarm: false }],
      ),
    ],
  ),
  deviceModel(
    'HmIP-SWD',
    [
      PLAIN_BASE,
      [
        'WATER_SENSOR_CHANNEL',
        {
          moistureDetected: INDICATOR,
          waterlevelDetected: INDICATOR,
          sirenWaterAlarmTrigger: writable('string', 'text', {
            ...WATER_TRIGGERS,
            parameter: 'setSirenWaterAlarmTrigger',
          }),
          inAppWaterAlarmTrigger: writable('string', 'text', {
            ...WATER_TRIGGERS,
            parameter: 'setInAppWaterAlarmTrigger',
          }),
        },
      ],
    ],
    [
      sensor(
        'leak',
        ['leak_alarm'],
        [{ moistureDetected: true, waterlevelDetected: false }, { alarm: true }],
        [{ moistureDetected: false, waterlevelDetected: true }, { alarm: true }],
        [{ moistureDetected: false, waterlevelDetected: false }, { alarm: false }],
      ),
    ],
  ),
  deviceModel(
    'HmIP-SMI',
    [
      SABOTAGE_BASE,
      [
        'MOTION_DETECTION_CHANNEL',
        {
          motionDetected: INDICATOR,
          motionBufferActive: INDICATOR,
          motionDetectionActive: toggle('setMotionDetectionActive'),
          illumination: NUMBER,
        },
      ],
    ],
    [
      sensor(
        'motion',
        ['motion'],
        [{ motionDetected: true }, { motion: true }],
        [{ motionDetected: false }, { motion: false }],
      ),
      noSwitch(`${MAIN}.motionDetectionActive`),
    ],
    main({ motionDetectionActive: true, motionBufferActive: true }),
  ),
  deviceModel(
    'HmIP-STHO',
    [
      PLAIN_BASE,
      ['CLIMATE_SENSOR_CHANNEL', { actualTemperature: TEMPERATURE, humidity: HUMIDITY, vaporAmount: NUMBER }],
    ],
    [
      sensor(
        'climate',
        ['climate'],
        [
          { actualTemperature: 4.5, humidity: 80 },
          { temperature: 4.5, humidity: 80 },
        ],
      ),
    ],
  ),
];
