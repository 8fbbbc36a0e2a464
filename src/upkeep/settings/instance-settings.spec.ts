import { describe, expect, it } from 'vitest';
import { InstanceSettings } from './instance-settings.js';
import { fieldsOf, translator } from './settings-page.js';

const PAGE = {
  type: 'tabs',
  items: {
    main: {
      type: 'panel',
      label: 'Main',
      items: {
        _note: { type: 'staticText' },
        interval: { type: 'number', label: 'Interval', min: 0.5, max: 60, unit: 's', validator: 'process.exit()' },
        port: { type: 'port', label: { en: 'Port', de: 'Anschluss' } },
        bind: { type: 'ip' },
        code: { type: 'password' },
        'smtp.host': { type: 'text', label: 'Host' },
        tags: { type: 'chips', delimiter: ';' },
        cameras: {
          type: 'table',
          items: [
            { attr: 'name', type: 'text' },
            { attr: 'login', type: 'password' },
          ],
        },
      },
    },
    other: { type: 'panel', label: 'Other', items: { host: { type: 'text', label: 'Host' } } },
  },
};
const NATIVE = {
  interval: 10,
  code: '4711',
  smtp: { host: 'a', auth: { pass: 'mail-secret' } },
  cameras: [{ name: 'Door', login: 'door-secret' }],
  legacy: true,
};
const fields = fieldsOf(
  PAGE,
  translator(['de', 'en'], [{ Interval: 'Abfrageintervall' }, { Interval: 'Polling interval' }]),
);
const settings = new InstanceSettings({ _id: 'system.adapter.a.0', native: NATIVE } as never, fields, {
  scrub: (value) => value,
});

describe("an instance's settings", () => {
  it('show no secret, whatever it is called', () => {
    expect(JSON.stringify(settings.fields.map((field) => settings.view(field)))).not.toMatch(/4711|secret/);
  });

  it.each([
    [{ cameras: [{ name: 'Door' }] }, {}],
    [{ abfrageintervall: '2,5 s' }, { interval: 2.5 }],
    [
      { 'Polling interval': 30, ANSCHLUSS: '8080' },
      { interval: 30, port: 8080 },
    ],
    [{ 'smtp.host': ' b ', code: '********' }, { smtp: { host: 'b', auth: { pass: 'mail-secret' } } }],
    [
      { tags: ['a', 'b'], legacy: 'aus' },
      { tags: 'a;b', legacy: false },
    ],
    [
      { cameras: [{ name: 'Yard' }, { name: 'Door', login: '********' }] },
      { cameras: [{ name: 'Yard' }, ...NATIVE.cameras] },
    ],
  ])('take %j and keep the rest', (typed, changed) => {
    expect(settings.edited(typed)).toEqual({ ...NATIVE, ...changed });
  });

  it.each([
    [{ interval: 61 }, /Abfrageintervall.*60/],
    [{ port: 80.5 }, /whole/],
    [{ bind: 'kitchen' }, /IP address/],
    [{ Host: 'b' }, /several/],
    [{ legacy: 'often' }, /legacy/],
    [{ 'smtp.auth.pass': 'new' }, /secret/],
    [JSON.parse('{"__proto__": {"a": 1}}'), /no setting/],
  ])('refuse %j', (typed, message) => {
    expect(() => settings.edited(typed)).toThrow(message);
  });
});
