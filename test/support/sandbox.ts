import { runInNewContext } from 'node:vm';
import type { Memory } from '../../src/rule-engine/memory.js';
import { sunCalc } from '../../src/timers/sun.js';

const NAME = 'script.js.automations.Test';
const MEMORY = 'javascript.0.ruleMemory.automations.Test';

/** The functions that a compiled rule gets from the javascript adapter, for tests that need a faked clock. */
export class Sandbox {
  readonly written: [at: number, id: string, value: unknown][] = [];
  readonly logged: string[] = [];
  /** How long it takes to save the rule's memory. */
  saveMs = 0;
  private readonly states = new Map<string, object & { val: unknown }>();
  private listeners: [id: string, (event: object) => void][] = [];
  private timers: NodeJS.Timeout[] = [];

  get memory(): Memory {
    return JSON.parse(this.states.get(MEMORY)!.val as string);
  }

  report(id: string, val: unknown, more: object = {}) {
    const state = { val, ack: true, ts: Date.now(), lc: Date.now(), ...more };
    this.states.set(id, state);
    for (const [watched, listener] of this.listeners) if (watched === id) listener({ state });
  }

  async start(source: string) {
    const write = async (id: string, val: unknown) => {
      if (id !== MEMORY) this.written.push([Date.now(), id, val]);
      else if (this.saveMs) await new Promise((done) => setTimeout(done, this.saveMs));
      this.report(id, val, { ack: false, c: NAME });
    };
    await runInNewContext(`(async () => {\n${source}\n})()`, {
      Date,
      setTimeout: (work: () => void, ms: number) => this.timers[this.timers.push(setTimeout(work, ms)) - 1],
      clearTimeout,
      instance: 0,
      scriptName: NAME,
      require: sunCalc,
      log: (text: string) => this.logged.push(text),
      on: ({ id }: { id: string }, listener: () => void) => this.listeners.push([id, listener]),
      onStop: () => {},
      onMessage: () => {},
      sendTo: () => {},
      getStateAsync: async (id: string) => this.states.get(id),
      getObjectAsync: async (id: string) => this.states.has(id),
      setStateAsync: write,
      createStateAsync: write,
      deleteStateAsync: async () => {},
    });
  }

  /** Without a chance to save anything. */
  crash() {
    this.timers.forEach(clearTimeout);
    [this.timers, this.listeners] = [[], []];
  }
}
