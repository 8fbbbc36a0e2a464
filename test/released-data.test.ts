import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startDemoHome } from '../src/demo/demo-home.js';
import { TestHome } from './support/home.js';
import { Person } from './support/oauth.js';

// The build of commit 00b44d0 made these fixtures on its demo home, from the calls that answers.json lists as actions.
// store.sql is a dump of its store. iobroker.json has the objects and states that the calls changed, and the made-up
// system secret that seals the undo data. answers.json is what list_automations and list_actions then said.
// rules.json has two more rules with their scripts, and settings.json the settings of an instance.
// They stand for what users have stored, so they are never edited or made again.
const fixture = (name: string) => readFileSync(join(import.meta.dirname, 'fixtures/00b44d0', name), 'utf8');
const { secret, objects, states } = JSON.parse(fixture('iobroker.json'));
const { port: _port, ...settings } = JSON.parse(fixture('settings.json'));
const rules = JSON.parse(fixture('rules.json'));
const answers = JSON.parse(fixture('answers.json'));

// In whole seconds, as the tools tell times.
const shiftMs = Math.floor(Date.now() / 1000) * 1000 - Date.parse(answers.actions[0].time);
const home = new TestHome();
let store: DatabaseSync;

const shifted = (records: any[], byMs = 0) =>
  records.map(({ at, time, ts, ...rest }) => ({ ...rest, at: Date.parse(at ?? time) + byMs, ts: ts && ts + byMs }));
const timerFor = (label: string) => answers.timers.find((timer: any) => timer.label.startsWith(label)).id;
const actionOn = (target: string) => answers.actions.find((action: any) => action.target.startsWith(target)).id;
const pendingTimers = async () => (await home.ai.data('list_automations')).timers.map(({ id }: any) => id);

/** As if it had been saved a moment ago, so that no timer is overdue and no action has expired. */
function restoreStore(folder: string) {
  mkdirSync(folder);
  const database = new DatabaseSync(join(folder, 'store.sqlite'), { timeout: 45_000 });
  database.exec(fixture('store.sql'));
  database.exec(`UPDATE documents SET expires_at = expires_at + ${shiftMs};
    UPDATE documents SET value = json_set(value, '$.at', (value ->> 'at') + ${shiftMs}) WHERE value ->> 'at'`);
  return database;
}

beforeAll(async () => {
  home.demo = await startDemoHome({
    drift: false,
    adapters: ['javascript', 'scenes'],
    objects: [...objects, ...rules.map(({ object }: any) => object)],
    states,
  });
  const config = (await home.db.getObject('system.config'))!;
  config.native.secret = secret;
  await home.db.setObject('system.config', config);
  store = restoreStore(join(home.iobroker.dataFolder, 'mcp.0'));
  home.mcp = await home.iobroker.addInstance('mcp', settings);
  home.ai = await home.connect();
});

afterAll(async () => {
  await home.stop();
  store.close();
});

describe('the store of the release', () => {
  it('lists its timers and actions as the release did', async () => {
    const { timers } = await home.ai.data('list_automations');
    const { actions } = await home.ai.data('list_actions');
    expect(shifted(timers)).toMatchObject(shifted(answers.timers, shiftMs));
    expect(shifted(actions)).toMatchObject(shifted(answers.actions, shiftMs));
  });

  it('shows them on the console in words, and exports every change', async () => {
    await home.iobroker.addUser('owner', 'Secret123', ['administrator']);
    const person = new Person({ username: 'owner', password: 'Secret123' });
    const { page } = await person.reachConsent(`${home.mcp.url}/console/activity`);
    const shown = page.body.replace(/<details[^]*?<\/details>|<[^>]*>/g, '').replace(/\s+/g, ' ');
    expect(shown).toContain('Front door: unlock');
    expect(shown).toContain('Kitchen light (Kitchen) on → off');
    expect(shown).not.toMatch(/[{}]|\d\dT\d\d|Invalid|undefined/);
    const { body: csv } = (await person.visit('/console/activity/journal.csv')).page;
    for (const { changes } of answers.actions) for (const { target } of changes) expect(csv).toContain(`"${target}"`);
  });

  it.each([
    ['one device', 'Büro Licht', { 'hm-rpc.0.OEQ0100001.1.STATE': false }],
    [
      'a group',
      'Nachttischlampe, Deckenlampe',
      { 'hue.0.Nachttisch.level': 40, 'zigbee.0.a4c1380000000002.brightness': 40 },
    ],
    ['a scene', 'Fernsehabend', { 'scene.0.Fernsehabend': true }],
    ['a lock, with the approval given then', 'Haustür', { 'hm-rpc.0.OEQ0500001.1.STATE': true }],
  ])('fires a timer for %s', async (_, label, expected) => {
    const newestAction = async () => (await home.ai.data('list_actions', { limit: 1 })).actions[0];
    const earlier = await newestAction();
    const writes = await home.writesDuring(async () => {
      store
        .prepare("UPDATE documents SET value = json_set(value, '$.at', ?) WHERE collection = 'timers' AND key = ?")
        .run(Date.now(), timerFor(label));
      await expect.poll(async () => (await newestAction()).id).not.toBe(earlier.id);
      await expect.poll(newestAction).toMatchObject({ tool: expect.stringContaining('(timer)'), outcome: 'done' });
    });
    expect(writes).toMatchObject(expected);
    expect(await pendingTimers()).not.toContain(timerFor(label));
  });

  it.each([
    [
      'state writes',
      '0_userdata.0.Haus.Notiz',
      { '0_userdata.0.Haus.Notiz': 'Mülltonne rausstellen', 'shelly.0.SHSW-1#058A42#1.Relay0.Switch': false },
    ],
    [
      'a command to a group',
      'hm-rpc.0.000A1B00000002',
      {
        'hm-rpc.0.000A1B00000002.2.LEVEL': 60,
        'hue.0.Esstisch.on': true,
        'shelly.0.SHSW-1#058A41#1.Relay0.Switch': true,
        'zigbee.0.a4c1380000000001.state': true,
      },
    ],
  ])('undoes %s', async (_, target, expected) => {
    expect(await home.writesDuring(() => home.ai.data('undo', { action_id: actionOn(target) }))).toEqual(expected);
  });

  it('undoes an edit of an object', async () => {
    const id = '0_userdata.0.Haus.Wunschtemperatur';
    expect((await home.db.getObject(id))!.common).toMatchObject({ name: 'Komforttemperatur', max: 25 });
    await home.ai.data('undo', { action_id: actionOn(id) });
    expect((await home.db.getObject(id))!.common).toMatchObject({ name: 'Wunschtemperatur', max: 30 });
  });

  it('undoes the setting of a timer', async () => {
    const id = timerFor('Waschmaschine');
    expect(await pendingTimers()).toContain(id);
    await home.ai.data('undo', { action_id: actionOn(id) });
    expect(await pendingTimers()).not.toContain(id);
  });
});

describe('a rule of the release', () => {
  const { id, rule } = answers.rule;
  const OUTCOME = {
    'shelly.0.SHDM-2#3F77A9#1.lights.Switch': true,
    'shelly.0.SHDM-2#3F77A9#1.lights.brightness': 30,
    'hm-rpc.0.OEQ0200003.1.LEVEL': 0,
    '0_userdata.0.Haus.Zaehler': 1,
  };

  async function writesOnLeaving() {
    const writes: Record<string, unknown> = {};
    const off = home.db.onStateChange((stateId, state) => {
      if (state?.from === 'system.adapter.javascript.0' && !/^(system|javascript)\./.test(stateId))
        writes[stateId] = state.val;
    });
    for (const val of [true, false]) await home.db.setState('0_userdata.0.Haus.Anwesend', { val, ack: true });
    await expect.poll(() => Object.keys(writes)).toContain('0_userdata.0.Haus.Zaehler');
    off();
    return writes;
  }

  it('reads as unedited, and runs', async () => {
    expect(await home.ai.data('list_automations', { id })).toMatchObject(answers.rule);
    await expect.poll(() => home.iobroker.logText()).toContain(`${id}: registered`);
    expect(await writesOnLeaving()).toEqual(OUTCOME);
  });

  it.each<any>(rules)(
    'keeps the meaning of $rule.name when it is saved again',
    async ({ object: { _id: saved }, rule: old }) => {
      expect(await home.ai.data('list_automations', { id: saved })).toMatchObject({ kind: 'rule', rule: old });
      expect(await home.ai.data('save_automation', { id: saved, ...old })).toMatchObject({ started: true });
      await home.ai.data('save_automation', { id: saved });
      // A lone sunset ended at midnight then.
      const conditions = old.conditions.map((condition: object) => ({ before: '24:00', ...condition }));
      expect((await home.ai.data('list_automations', { id: saved })).rule).toEqual({ ...old, conditions });
    },
  );

  it('can be run as it is, unless it waits', async () => {
    expect((await home.ai.failure('run_automation', { id })).error).toContain('Save it again');
  });

  it('is saved again without force, and then reads and runs the same', async () => {
    expect(await home.ai.data('save_automation', { id, ...rule })).toMatchObject({ created: false, started: true });
    expect(await home.ai.data('list_automations', { id })).toMatchObject(answers.rule);
    expect(await writesOnLeaving()).toEqual(OUTCOME);
  });
});
