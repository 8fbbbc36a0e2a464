import type { Deed, Handover, Memory, Order } from './memory.js';
import type { Delivery, Program, Scalar } from './program.js';
import type { Parts, Reported, SunCalc, World } from './world.js';

/** What the javascript adapter gives a script. */
export interface Sandbox {
  instance: number;
  scriptName: string;
  require(name: 'suncalc'): SunCalc;
  log(text: string, level: 'warn' | 'error'): void;
  on(pattern: object, listener: (event: { state?: ioBroker.State }) => void): void;
  onStop(listener: (done: () => void) => void, timeoutMs: number): void;
  onMessage(name: string, listener: (data: Handover, answer: (isTaken: boolean) => void) => void): void;
  sendTo(
    instance: string,
    command: string,
    payload: object,
    options: object,
    listener: (answer: unknown) => void,
  ): void;
  getStateAsync(id: string): Promise<ioBroker.State | null | undefined>;
  getObjectAsync(id: string): Promise<ioBroker.ScriptObject | null | undefined>;
  setStateAsync(id: string, value: Scalar | null, ack: boolean): Promise<void>;
  createStateAsync(id: string, value: string, common: object): Promise<unknown>;
  deleteStateAsync(id: string): Promise<void>;
}

/** Runs a rule as a script: feeds the engine, carries out its orders, and keeps its memory in a state. */
export async function runInScript(rule: Program, api: Sandbox, parts: Parts): Promise<void> {
  const memoryId = `javascript.${api.instance}.ruleMemory.${api.scriptName.split('.').slice(2).join('.')}`;
  const pause = (ms: number): Promise<void> => new Promise((resume) => setTimeout(resume, ms));
  const complain = (error: unknown): void => api.log(`The rule failed: ${String(error)}`, 'error');
  let isStopped = false;
  let finish = async (): Promise<void> => {};
  api.onStop((done) => {
    isStopped = true;
    void finish().catch(complain).finally(done);
  }, 3000);

  const stored = (await api.getStateAsync(memoryId))?.val;
  const earlier =
    typeof stored === 'string' && stored.startsWith('{"format":1,') ? (JSON.parse(stored) as Memory) : undefined;
  const memory = earlier?.generation === rule.generation ? earlier : parts.emptyMemory(rule.generation);
  memory.outbox = memory.outbox.filter((order) => !('onTime' in order));
  const world: World = {
    now: Date.now,
    states: new Map(),
    sun: rule.place && api.require('suncalc'),
    warn: (text) => api.log(text, 'warn'),
  };
  if (isStopped) return;

  const NO_VALUE = { val: null, ts: 0 };
  const ids = parts.idsRead([rule, memory.runs, memory.kept]);
  let hear = (id: string, state: Reported, _isOwn: boolean): unknown => world.states.set(id, state);
  for (const id of ids)
    api.on({ id, change: 'any' }, ({ state }) => hear(id, { ...NO_VALUE, ...state }, state?.c === api.scriptName));
  const states = await Promise.all(ids.map((id) => api.getStateAsync(id).catch(() => null)));
  for (const [index, id] of ids.entries()) if (!world.states.has(id)) world.states.set(id, states[index] ?? NO_VALUE);
  if (isStopped) return;
  const engine = parts.createEngine(rule, memory, world, parts);

  let work = Promise.resolve();
  const enqueue = (job: () => Promise<void>): Promise<void> => (work = work.then(job).catch(complain));

  // What is still to do is saved before anything is written. The rest may lag, which spares a memory card.
  const debts = (): string => {
    const waits = memory.runs.map(({ record, due }) => [record, due]);
    return JSON.stringify([waits, memory.kept, memory.remembered, rule.cooldownMs && memory.lastRunAt]);
  };
  let [savedText, savedDebts, savedOrders] = ['', debts(), memory.outbox.length];
  const save = async (): Promise<void> => {
    const text = JSON.stringify(memory);
    if (text === savedText) return;
    [savedText, savedDebts, savedOrders] = [text, debts(), memory.outbox.length];
    const common = { name: 'Memory of a rule', type: 'string', role: 'json', read: true, write: false, expert: true };
    const create = (): Promise<unknown> => api.createStateAsync(memoryId, text, common);
    await ((await api.getObjectAsync(memoryId)) ? api.setStateAsync(memoryId, text, true) : create());
  };
  let [isSaveDue, savesPaidUntil] = [false, 0];
  const saveSoon = (): void => {
    if (isSaveDue) return;
    isSaveDue = true;
    setTimeout(
      () => {
        isSaveDue = false;
        // Sixty at once, and then one every ten seconds.
        if (JSON.stringify(memory) !== savedText)
          savesPaidUntil = Math.max(savesPaidUntil, Date.now() - 600_000) + 10_000;
        void enqueue(save);
      },
      Math.min(10_000, Math.max(100, savesPaidUntil - Date.now())),
    );
  };

  const courier = parts.createCourier({
    ask: (instance, command, payload, timeout) =>
      new Promise((resolve) =>
        api.sendTo(instance, command, payload, { timeout }, (answer) =>
          resolve(/^timeout/i.test(String(Object(answer).error ?? Object(answer).message)) ? undefined : answer),
        ),
      ),
    read: (id) => api.getStateAsync(id),
    write: (id, text) => api.setStateAsync(id, text, false),
    pause,
  });
  const post = async ({ to, text, title }: Extract<Order, { to: Delivery }>): Promise<Partial<Deed>> => {
    let receipt = await courier(to, text, title);
    // Another rule's message may have pushed this one out, or the adapter may still be starting.
    for (let tries = 0; receipt.status === 'unanswered' && tries < 2 && to.adapter !== 'sayit'; tries++)
      receipt = await pause(Math.random() * 5000).then(() => courier(to, text, title));
    const { status, reason = 'No answer.' } = receipt;
    if (status === 'sent' || status === 'unconfirmed') return { result: status };
    throw new Error(`${to.instance}: ${reason}`);
  };

  const carryOut = async (order: Order): Promise<void> => {
    const doing = 'to' in order ? post(order) : api.setStateAsync(order.write, order.value, Boolean(order.ack));
    const outcome = await doing.catch((error: unknown) => {
      complain(error);
      return { error: String(error).replace(/^Error: /, '') };
    });
    engine.settle(order, outcome || undefined);
    if (savedOrders > 0 && memory.outbox.every((other) => 'to' in other)) void enqueue(save);
    else if (!isStopped) saveSoon();
  };

  const taken = new Set<Order>(memory.outbox);
  const dispatch = (order: Order): unknown =>
    'to' in order ? enqueue(async () => void carryOut(order)) : enqueue(() => carryOut(order));
  let alarm: ReturnType<typeof setTimeout> | undefined;
  const turn = (act: () => void): void => {
    act();
    if (debts() !== savedDebts) void enqueue(save);
    for (const order of taken) if (!memory.outbox.includes(order)) taken.delete(order);
    for (const order of memory.outbox) if (!taken.has(order) && taken.add(order)) dispatch(order);
    if (isStopped) return;
    saveSoon();
    if (alarm) clearTimeout(alarm);
    // It looks at the clock at least once a minute, in case that has been set.
    alarm = setTimeout(
      () => {
        alarm = undefined;
        turn(() => engine.tick());
      },
      Math.min(60_000, Math.max(0, engine.nextWake() - Date.now())),
    );
  };

  hear = (id, state, isOwn): unknown => isStopped || turn(() => engine.hear(id, state, isOwn));
  api.onMessage('adopt', (handover, answer) => {
    if (handover.edition !== rule.edition) return answer(false);
    turn(() => engine.adopt(handover));
    void enqueue(save).then(() => answer(true));
  });

  finish = async (): Promise<void> => {
    const script = await api.getObjectAsync(api.scriptName);
    if (!script?.common.enabled) {
      turn(() => engine.putAllBack());
      // What happens while it is switched off is not made up for.
      for (const [key, { due }] of Object.entries(memory.watches)) if (due === undefined) delete memory.watches[key];
    }
    await work;
    if (script || memory.runs.length + memory.remembered.length > 0) await enqueue(save);
    else await enqueue(() => api.deleteStateAsync(memoryId).catch(() => {}));
  };

  // After a reboot, a command would be lost on an adapter that has yet to start.
  const leftOver = [...memory.outbox];
  const isUp = async (instance: string): Promise<boolean> => {
    // In pieces, or it would count among the ids that the script mentions.
    const alive = await api.getStateAsync(['system', 'adapter', instance, 'alive'].join('.'));
    return alive?.val === true && Date.now() - alive.lc > 20_000;
  };
  const resume = async (): Promise<void> => {
    const deadline =
      Date.now() + (leftOver.length + memory.runs.length + memory.kept.length > 0 ? rule.limits.startMs : 0);
    while (!isStopped && Date.now() < deadline && (await Promise.all(rule.needs.map(isUp))).includes(false))
      await pause(2000);
    if (isStopped) return;
    leftOver.forEach(dispatch);
    turn(() => engine.resume());
  };
  turn(() => engine.tick());
  resume().catch(complain);
}
