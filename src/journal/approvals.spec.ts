import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { acting } from '../access/action.js';
import { SqliteStore } from '../store/sqlite-store.js';
import { type ApprovalNeeded, Approvals } from './approvals.js';
import { Journal } from './journal.js';

const CALLER = { user: 'system.user.admin', scopes: [], client: 'test' };
const UNLOCK = [{ key: 'door', wording: { en: 'Door → unlock' } }];
let folder: string;
let store: SqliteStore;
let approvals: Approvals;

const redeem = () => approvals.redeem(CALLER, acting({}, { tool: 'set_state' }).action, UNLOCK, []);
const ask = async () => ((await redeem().catch((error) => error)) as ApprovalNeeded).approval.id;
const pass = (minutes: number, seconds = 0) => vi.setSystemTime(Date.now() + (minutes * 60 + seconds) * 1000);

beforeEach(() => {
  vi.useFakeTimers({ toFake: ['Date'] });
  folder = mkdtempSync(join(tmpdir(), 'approvals-'));
  store = new SqliteStore(join(folder, 'store.sqlite'));
  const settings = { journalDays: 1, journalMegabytes: 1 };
  approvals = new Approvals(store, new Journal(store, {} as never, settings as never, {} as never, {} as never));
});

afterEach(async () => {
  vi.useRealTimers();
  await store.close();
  rmSync(folder, { recursive: true });
});

it('holds for five minutes from a late answer, once', async () => {
  const id = await ask();
  pass(4, 52);
  await approvals.answer(id, true, 'owner');
  pass(4, 59);
  expect(await redeem()).toBe('owner');
  await expect(redeem()).rejects.toMatchObject({ code: 'approval_required' });
});

it('ends five minutes after an early answer', async () => {
  await approvals.answer(await ask(), true, 'owner');
  pass(5, 1);
  expect(await approvals.open()).toEqual([]);
  await expect(redeem()).rejects.toMatchObject({ code: 'approval_required' });
});

it('takes no answer after five minutes', async () => {
  const id = await ask();
  pass(5, 1);
  expect([await approvals.answer(id, true, 'owner'), await approvals.get(id)]).toEqual([false, undefined]);
});

it.each([0, 1, 2, 3, 4, 5, 6])('is used or withdrawn, never both, with a lead of %i ticks', async (ticks) => {
  const id = await ask();
  await approvals.answer(id, true, 'owner');
  const isUsed = redeem().then(Boolean, () => false);
  for (let tick = 0; tick < ticks; tick++) await Promise.resolve();
  expect(await approvals.withdraw(id, 'owner')).toBe(!(await isUsed));
});
