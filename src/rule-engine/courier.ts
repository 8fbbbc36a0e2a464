import type { Delivery } from './program.js';
import type { Reported } from './world.js';

/** How a courier reaches ioBroker. */
export interface Post {
  /** Resolves to undefined where no answer comes in time. */
  ask(instance: string, command: string, payload: object, timeoutMs: number): Promise<unknown>;
  read(id: string): Promise<Reported | null | undefined>;
  write(id: string, text: string): Promise<unknown>;
  pause(ms: number): Promise<unknown>;
}

export interface Receipt {
  /** `unconfirmed`: the adapter never answers. `unanswered`: it should have. */
  status: 'sent' | 'unconfirmed' | 'unanswered' | 'failed';
  reason?: string;
}

export type Courier = (to: Delivery, text: string, title?: string) => Promise<Receipt>;

/** Sends through the home's adapters, each in its own way. A payload has only the fields named here. */
export function createCourier(post: Post): Courier {
  // Within a second, ntfy drops any further message without a word, and email and pushover drop the same one.
  const [GAP_MS, ANSWER_MS, SPEECH_MS] = [1100, 12_000, 40_000];
  const queues = new Map<string, Promise<unknown>>();

  const failed = (reason: unknown): Receipt => ({
    status: 'failed',
    reason: (typeof reason === 'string' ? reason : JSON.stringify(reason)).slice(0, 300),
  });
  const judged = (answer: unknown, isGood: (fields: Record<string, unknown>) => unknown): Receipt => {
    if (answer === undefined) return { status: 'unanswered' };
    const fields = Object(answer) as Record<string, unknown>;
    if (!fields.error && isGood(fields)) return { status: 'sent' };
    return failed(typeof fields.error === 'string' ? fields.error : answer);
  };

  // telegram answers with the number of chats that it tried. Only a success is noted in this state.
  const byTelegram = async ({ instance, address }: Delivery, whole: string): Promise<Receipt> => {
    const proofId = `${instance}.communicate.botSendChatId`;
    const before = await post.read(proofId);
    // It would take such a text for a file or state to send, for markup, or for an order. A word joiner ends that.
    const isSpecial = /^(?:<|iob\w+:|(?:typing|find_location|(?:upload|record)_\w+)$)|\.[a-z]\w{1,4}$/i.test(whole);
    const answer = await post.ask(
      instance,
      'send',
      { text: isSpecial ? `\u2060${whole}` : whole, chatId: address },
      ANSWER_MS,
    );
    for (let tries = 0; answer === 1 && tries < 10; tries++) {
      const proof = await post.read(proofId);
      if (proof && proof.ts !== before?.ts && String(proof.val) === address) return { status: 'sent' };
      await post.pause(100);
    }
    return judged(
      answer && 'It did not get through. The adapter tries again if Telegram was out of reach.',
      () => false,
    );
  };

  const deliver: Courier = async (to, text, title) => {
    const { adapter, instance, address } = to;
    const whole = title ? `${title}\n${text}` : text;
    const ask = (payload: object): Promise<unknown> => post.ask(instance, 'send', payload, ANSWER_MS);
    // These read "80;Hello" as a volume, "!" as urgency, and a text that ends like a sound file as that file.
    const spoken = (title ? `${title}. ${text}` : text)
      .replace(/;/g, ',')
      .replace(/\s+/g, ' ')
      .replace(/^[! ]+/, '')
      .replace(/\.(?:mp3|wav|ogg) ?$/i, '$&.');
    if (adapter === 'telegram') return byTelegram(to, whole);
    if (adapter === 'email') return judged(await ask({ to: address, subject: title, text }), ({ result }) => result);
    if (adapter === 'ntfy')
      return judged(await ask({ topic: address, title, message: text }), ({ status }) => status === 200);
    if (adapter === 'pushover')
      return judged(await ask({ title, message: text.slice(0, 1024) }), ({ result }) =>
        /"status":\s*1\b/.test(typeof result === 'string' ? result : JSON.stringify(result ?? '')),
      );
    if (adapter === 'alexa2')
      return post.write(to.write!, spoken.slice(0, 250)).then(() => ({ status: 'unconfirmed' }));
    if (adapter !== 'sayit') return judged(await ask({ phone: address, text: whole }), ({ result }) => result);
    const payload = { text: spoken, ...(address && { type: 'sonos', sonosDevice: address }) };
    return judged(await post.ask(instance, 'say', payload, SPEECH_MS), ({ result }) => result);
  };

  return (to, text, title) => {
    const sending = (queues.get(to.instance) ?? Promise.resolve()).then(() => deliver(to, text, title));
    const rest = (): Promise<unknown> => post.pause(['ntfy', 'email', 'pushover'].includes(to.adapter) ? GAP_MS : 0);
    queues.set(to.instance, sending.then(rest, rest));
    return sending;
  };
}
