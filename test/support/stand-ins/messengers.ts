import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { LOOPBACK } from '../../../src/demo/scratch/ports.js';

/** A mail server that has no mailbox for an address that begins with "gone". */
export async function startMailServer() {
  const mails: { to: string[]; raw: string }[] = [];
  const server = new SMTPServer({
    disabledCommands: ['AUTH', 'STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onRcptTo: ({ address }, _, done) => done(address.startsWith('gone') ? new Error('No such mailbox') : undefined),
    onData(stream, { envelope }, done) {
      void text(stream).then((raw) => {
        mails.push({ to: envelope.rcptTo.map(({ address }) => address), raw });
        done();
      });
    },
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  return { mails, port: (server.server.address() as AddressInfo).port, close: () => server.close() };
}

/** Telegram's Bot API, as far as sending goes. The people in `blocking` have blocked the bot. */
export async function startBotApi() {
  const calls: { method: string; chat: string; text?: string }[] = [];
  const blocking = new Set<string>();
  const server = createServer((request, response) => {
    const method = request.url!.split('/').at(-1)!;
    const answer = (body: object, status = 200) =>
      response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
    void new Response(request, { headers: { 'Content-Type': request.headers['content-type'] ?? '' } })
      .formData()
      .then(Object.fromEntries, () => ({}))
      .then(({ chat_id: chat, text: sent }) => {
        if (method === 'getUpdates') return setTimeout(() => answer({ ok: true, result: [] }), 1000).unref();
        if (!method.startsWith('send')) return answer({ ok: true, result: { id: 1, is_bot: true, first_name: 'Bot' } });
        if (blocking.has(chat))
          return answer({ ok: false, error_code: 403, description: 'Forbidden: bot was blocked by the user' }, 403);
        const number = calls.push({ method, chat, text: sent });
        return answer({ ok: true, result: { message_id: number, chat: { id: Number(chat) }, text: sent } });
      });
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  return { calls, blocking, url, close: () => server.close().closeAllConnections() };
}
