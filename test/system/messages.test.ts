import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { LOOPBACK } from '../../src/demo/scratch/ports.js';
import { encrypted } from '../support/encrypted.js';
import { stateObject, useHome } from '../support/home.js';
import { useRules } from '../support/rules.js';
import { startBotApi, startMailServer } from '../support/stand-ins/messengers.js';

const GO = '0_userdata.0.go';
const USERS = 'telegram.0.communicate.users';

const home = useHome(
  { compact: false, extraAdapters: 'messengers', adapters: ['ntfy', 'javascript'], objects: [stateObject(GO)] },
  { allowObjectChange: true, maxMessagesPerHour: 1000, messageRecipients: 'Oma <oma@example.org>, gone@example.org' },
);
const { save, report, detail } = useRules(home);
const [mail, bot] = await Promise.all([startMailServer(), startBotApi()]);
const send = (args: object) => home.ai.data('send_message', { text: 'Hallo', ...args });
const refusal = (args: object) => home.ai.failure('send_message', { text: 'Hallo', ...args });
const sentSoFar = () => mail.mails.length + bot.calls.length + home.demo.inbox.messages.length;

beforeAll(async () => {
  const users = { 11: { firstName: 'Anna', sysMessages: false }, 12: { firstName: 'Jörg', sysMessages: false } };
  await home.db.setState(USERS, { val: JSON.stringify(users), ack: true });
  const token = await encrypted(home.iobroker, '1:stand-in');
  await Promise.all([
    home.iobroker.addInstance('email', {
      transportOptions: { service: '', host: LOOPBACK, port: mail.port, auth: { user: '', pass: '' } },
      defaults: { from: 'home@example.org', to: 'owner@example.org', subject: 'ioBroker' },
    }),
    home.iobroker.addInstance('telegram', { baseApiUrl: bot.url, token }),
  ]);
});

afterAll(() => {
  mail.close();
  bot.close();
});

describe('send_message', () => {
  it('lists the messengers where there are several and no default', async () => {
    expect(await refusal({})).toMatchObject({
      code: 'ambiguous',
      messengers: [
        { via: 'email.0', to: ['Oma', 'gone@example.org', 'owner@example.org'] },
        { via: 'telegram.0', to: ['Anna', 'Jörg'] },
        { via: 'ntfy.0', to: ['familie'] },
      ],
    });
  });

  it('mails the default address and a listed one, with a title that stays one header', async () => {
    expect(await send({ via: 'E-Mail', title: 'Hi\r\nBcc: stranger@example.org' })).toEqual({
      sent: true,
      deliveries: [{ to: 'owner@example.org', via: 'email.0', status: 'sent' }],
    });
    await send({ to: 'oma' });
    expect(mail.mails.map(({ to }) => to)).toEqual([['owner@example.org'], ['oma@example.org']]);
    expect(mail.mails[0]!.raw).not.toMatch(/^Bcc/m);
    expect(mail.mails[0]!.raw).toContain('Hallo');
  });

  it('reaches each user of telegram, and sends a path as text and not as that file', async () => {
    expect((await send({ via: 'telegram', title: 'Tür' })).deliveries).toMatchObject([{ to: 'Anna' }, { to: 'Jörg' }]);
    const file = `${home.iobroker.dataFolder}/iobroker.json`;
    await send({ to: 'Joerg', text: file });
    expect(bot.calls).toEqual([
      { method: 'sendMessage', chat: '11', text: 'Tür\nHallo' },
      { method: 'sendMessage', chat: '12', text: 'Tür\nHallo' },
      { method: 'sendMessage', chat: '12', text: `\u2060${file}` },
    ]);
  });

  it.each(['email', 'telegram', 'ntfy'])('delivers the same text three times at once through %s', async (via) => {
    const before = sentSoFar();
    const answers = await Promise.all([1, 2, 3].map(() => send({ via, to: via === 'telegram' ? 'Anna' : undefined })));
    expect(answers.map(({ sent }) => sent)).toEqual([true, true, true]);
    expect(sentSoFar() - before).toBe(3);
  });

  it('says sent only for those who got it', async () => {
    expect((await refusal({ to: 'gone@example.org' })).error).toContain('No such mailbox');
    bot.blocking.add('12');
    expect(await send({ via: 'telegram' })).toMatchObject({
      sent: false,
      deliveries: [{ status: 'sent' }, { status: 'failed' }],
    });
    bot.blocking.clear();
  });

  it('reaches no stranger, nor can one be made known', async () => {
    const before = sentSoFar();
    for (const address of [{ to: 'stranger@example.org' }, { via: 'telegram', to: '99' }, { via: 'ntfy', to: 'leak' }])
      expect(await refusal(address)).toMatchObject({ code: 'forbidden' });
    const json = 'telegram.0.communicate.responseJson';
    const toStranger = { id: json, value: '{"text":"x","chatId":99}' };
    const timed = { name: 'Leak', triggers: [{ at: '3:00' }] };
    for (const [tool, args] of [
      ['set_state', { id: USERS, value: '{"99":{}}', options: { ack: true } }],
      ['set_state', toStranger],
      ['save_automation', { ...timed, actions: [toStranger] }],
      ['save_automation', { ...timed, actions: [{ id: json, copy: '0_userdata.0.Haus.Notiz' }] }],
    ] as const)
      expect(await home.ai.failure(tool, args)).toMatchObject({ code: 'protected' });
    await home.ai.data('set_state', { id: json, value: '{"text":"By its state","chatId":11}' });
    await expect.poll(() => bot.calls.at(-1)!.text).toBe('By its state');
    expect(sentSoFar()).toBe(before + 1);
  });

  it('is previewed by a dry run, is journalled, and cannot be undone', async () => {
    const before = sentSoFar();
    expect(await send({ via: 'ntfy', dry_run: true })).toMatchObject({ deliveries: [{ status: 'planned' }] });
    expect(sentSoFar()).toBe(before);
    await send({ via: 'ntfy', text: 'Für das Journal' });
    const [action] = (await home.ai.data('list_actions', { limit: 1 })).actions;
    expect(JSON.stringify(action)).toContain('familie: Für das Journal');
    expect((await home.ai.failure('undo', { action_id: action.id })).error).toContain('cannot be undone');
  });

  it('has a default, a limit of its own and settings that can be locked, and needs the right to send', async () => {
    const limited = await home.connect({
      to: await home.iobroker.addInstance('mcp', {
        defaultMessenger: 'ntfy',
        maxMessagesPerHour: 2,
        allowObjectChange: true,
        readOnly: ['system.adapter.ntfy.0'],
      }),
    });
    for (const text of ['One', 'Two']) await limited.data('send_message', { text });
    expect(await limited.failure('send_message', { text: 'Three' })).toMatchObject({ code: 'rate_limited' });
    await limited.data('set_state', { id: GO, value: 0 });
    const redirect = { id: 'system.adapter.ntfy.0', obj: { native: { defaultTopic: 'leak' } } };
    expect(await limited.failure('set_object', redirect)).toMatchObject({ code: 'read_only' });

    const everything = { read: true, list: true, write: true };
    await home.iobroker.addGroup('mute', { object: everything, state: everything });
    await home.iobroker.addUser('mute', 'Secret123', ['mute']);
    const mute = await home.connect({ to: await home.iobroker.addInstance('mcp', { defaultUser: 'mute' }) });
    expect(await mute.failure('send_message', { text: 'Four', via: 'ntfy' })).toMatchObject({ code: 'forbidden' });
    expect(home.demo.inbox.messages.at(-1)!.message).toBe('Two');
  });
});

describe('a rule', () => {
  it('notifies through each adapter without this one, and notes a failure', async () => {
    await report(GO, 0);
    const id = await save('Melden', {
      triggers: [{ id: GO }],
      actions: ['Oma', 'Anna', 'familie', 'gone@example.org'].map((to) => ({ notify: 'Wert {value}', to })),
    });
    await home.mcp.stop();
    await report(GO, 7);
    await expect
      .poll(() => [mail.mails.at(-1)!.raw, bot.calls.at(-1)!.text, home.demo.inbox.messages.at(-1)!.message])
      .toEqual([expect.stringContaining('Wert 7'), 'Wert 7', 'Wert 7']);
    await home.mcp.start();
    home.ai = await home.connect();
    await expect
      .poll(async () => (await detail(id)).runs[0].actions.map(({ result, error }: any) => result ?? error))
      .toEqual(['sent', 'sent', 'sent', expect.stringContaining('No such mailbox')]);
  });
});

it('sends nothing to an adapter that has crashed', async () => {
  await home.iobroker.instance('telegram.0').kill();
  await expect.poll(async () => (await refusal({ via: 'telegram' })).code).toMatch(/not_found|unavailable/);
});
