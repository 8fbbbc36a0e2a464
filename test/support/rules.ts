import { beforeAll, expect } from 'vitest';
import type { TestHome } from './home.js';

/** Saves rules in a home, and watches what its javascript adapter then writes and sends. */
export function useRules(home: TestHome) {
  const written: { id: string; val: unknown; ts: number }[] = [];
  beforeAll(() => {
    home.db.onStateChange((id, state) => {
      if (state?.from === 'system.adapter.javascript.0') written.push({ id, val: state.val, ts: state.ts });
    });
  });
  const writesTo = (id: string) => written.filter((write) => write.id === id);
  const detail = (id: string) => home.ai.data('list_automations', { id });
  return {
    writesTo,
    detail,
    values: (id: string) => writesTo(id).map(({ val }) => val),
    report: (id: string, val: ioBroker.StateValue) => home.db.setState(id, { val, ack: true }),
    messages: (part: string) =>
      home.demo.inbox.messages.map(({ message }) => message).filter((text) => text.includes(part)),
    /** Waits until its runs, oldest first, have these outcomes. */
    runs: async (id: string, outcomes: string[]) => {
      const all = async () => ((await detail(id)).runs ?? []).toReversed();
      await expect.poll(async () => (await all()).map(({ outcome }: any) => outcome)).toEqual(outcomes);
      return all();
    },
    save: async (name: string, rule: object, ai = home.ai) => {
      const saved = await ai.data('save_automation', { name, ...rule });
      expect(saved).toMatchObject({ created: true, enabled: true, started: true });
      expect(saved.errors).toBeUndefined();
      return saved.id as string;
    },
  };
}

export const clock = (msFromNow: number) => new Date(Date.now() + msFromNow).toTimeString().slice(0, 8);
