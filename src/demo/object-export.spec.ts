import { describe, expect, it } from 'vitest';
import { buildHome } from './home/home.js';
import { parseExport, readExport, withExports } from './object-export.js';

function load(content: object): ReturnType<typeof withExports> {
  return withExports(buildHome(), parseExport(JSON.stringify(content)));
}

function objectIn(home: ReturnType<typeof withExports>, id: string): ioBroker.AnyObject | undefined {
  return home.objects.find(({ _id }) => _id === id);
}

describe('an object export', () => {
  it.each(['[]', '{}', 'null', '{"a.0.x": 1}', '{"a.0.x": {"common": {}}}', '{'])(
    'is refused when it is %s',
    (text) => {
      expect(() => parseExport(text)).toThrow(/map of ids|not an ioBroker object|JSON/);
    },
  );

  it('is named when it cannot be read', async () => {
    await expect(readExport('missing.json')).rejects.toThrow('Cannot load missing.json');
  });

  it('may start with a byte order mark and lack _id, common and native', () => {
    expect(parseExport('\uFEFF{"a.0.x": {"type": "folder"}}')).toEqual([
      { _id: 'a.0.x', type: 'folder', common: { name: 'a.0.x' }, native: {} },
    ]);
  });

  it.each([
    [{ type: 'number' }, 7, 7],
    [{ type: 'boolean', def: true }, false, false],
    [{ type: 'number', min: 153, max: 500 }, undefined, 153],
    [{ type: 'number', role: 'value.temperature', def: 0, min: -40 }, undefined, 21],
    [{ type: 'boolean', role: 'indicator.reachable' }, undefined, true],
    [{ type: 'boolean', role: 'indicator.unreach' }, undefined, false],
    [{ type: 'string' }, undefined, ''],
    [{ type: 'boolean', alias: { id: 'a.0.y' } }, true, undefined],
  ])('gives a state with %j and the exported value %j the value %j', (common, val, expected) => {
    const home = load({ 'a.0.x': { type: 'state', common, val, ack: true } });
    expect(home.states['a.0.x']?.val).toBe(expected);
    expect(objectIn(home, 'a.0.x')).toEqual({ _id: 'a.0.x', type: 'state', common, native: {} });
  });

  it('adds members to the enums of the home and keeps their names', () => {
    const home = load({ 'enum.rooms.garage': { type: 'enum', common: { name: 'Carport', members: ['a.0.x'] } } });
    expect(objectIn(home, 'enum.rooms.garage')?.common).toEqual({
      name: 'Garage',
      members: ['mqtt.0.garage_door', 'shelly.0.SHSW-1#058A43#1.Relay0.Switch', 'a.0.x'],
    });
  });

  it('turns the enums that objects list into enums with members', () => {
    const enums = [{ _id: 'enum.rooms.attic', type: 'enum', common: { name: 'Dachboden' } }];
    const home = load({
      'a.0.x': { type: 'channel', common: { name: 'x', enums } },
      'a.0.y': { type: 'channel', common: { name: 'y', enums: ['enum.rooms.attic'] } },
    });
    expect(objectIn(home, 'enum.rooms.attic')?.common).toEqual({ name: 'Dachboden', members: ['a.0.x', 'a.0.y'] });
    expect(objectIn(home, 'a.0.x')?.common).toEqual({ name: 'x' });
  });

  it('changes neither the system nor the home, and brings no scripts', () => {
    const content = {
      'system.config': { type: 'folder' },
      'system.adapter.mcp.0': { type: 'instance' },
      'script.js.common.Other': { type: 'script' },
      'enum.rooms': { type: 'enum' },
      '0_userdata.0.Haus.Notiz': { type: 'state', val: 'replaced' },
    };
    const home = load(content);
    expect(home.skipped).toEqual(Object.keys(content));
    expect(home.objects).toEqual(buildHome().objects);
    expect(home.states['0_userdata.0.Haus.Notiz']?.val).toBe('Mülltonne rausstellen');
  });
});
