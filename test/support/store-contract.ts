import { expect, it, onTestFinished } from 'vitest';
import type { Collection, Store } from '../../src/store/store.js';

const THINGS: Collection<any> = { name: 'things' };
const OTHERS: Collection<any> = { name: 'things:other' };

/** What every store promises. `newPlace` gives a function that opens one and the same empty store each time. */
export function storeContract(newPlace: () => () => Promise<Store>) {
  async function twoConnections() {
    const open = newPlace();
    const stores = [await open(), await open()] as const;
    for (const store of stores) onTestFinished(() => store.close());
    return stores;
  }

  it('keeps any JSON under any key, by collection', async () => {
    const [one, other] = await twoConnections();
    const values = [{ list: [], map: {}, exact: 2 ** 53 - 1, text: 'Küche "\0\n🙂' }, '', 0, false, null];
    for (const [index, value] of values.entries()) await one.put(THINGS, `*[ü] ${index}`, value);
    for (const [index, value] of values.entries()) expect(await other.get(THINGS, `*[ü] ${index}`)).toEqual(value);
    expect(await other.get(OTHERS, '*[ü] 0')).toBeUndefined();
  });

  it('lists ranges in the order of the keys', async () => {
    const [store] = await twoConnections();
    for (const key of ['b2', 'a', 'bü', 'B', 'b1', 'c']) await store.put(THINGS, key, key);
    const keys = async (range = {}) => (await store.list(THINGS, range)).map(([key]) => key).join();
    expect(await keys()).toBe('B,a,b1,b2,bü,c');
    expect(await keys({ before: 'b2' })).toBe('B,a,b1');
    expect(await keys({ before: 'c', descending: true, limit: 2 })).toBe('bü,b2');
    expect(await keys({ limit: 0 })).toBe('');
  });

  it('hides what has expired from every method', async () => {
    const [store] = await twoConnections();
    const methods = [
      () => store.get(THINGS, 'old'),
      () => store.take(THINGS, 'old'),
      () => store.update(THINGS, 'old', () => 2),
      async () => (await store.list(THINGS))[0],
      async () => (await store.dump())[0],
    ];
    for (const method of methods) {
      await store.put(THINGS, 'old', 1, Date.now() - 1.5);
      expect(await method()).toBeUndefined();
    }
  });

  it('keeps an expiry in an update, and replaces it in a put', async () => {
    const [store] = await twoConnections();
    const expiresAt = Date.now() + 60_000;
    await store.put(THINGS, 'a', 1, expiresAt);
    expect(await store.update(THINGS, 'a', (value) => value + 1)).toBe(2);
    expect(await store.update(THINGS, 'a', () => undefined)).toBeUndefined();
    expect(await store.dump()).toEqual([{ collection: 'things', key: 'a', json: '2', expiresAt }]);
    await store.put(THINGS, 'a', 3);
    expect(await store.dump()).toEqual([{ collection: 'things', key: 'a', json: '3' }]);
  });

  it('loses no update, and gives a document to one taker', async () => {
    const stores = await twoConnections();
    const race = <T>(work: (store: Store) => Promise<T>) =>
      Promise.all(Array.from({ length: 20 }, (_, index) => work(stores[index % 2]!)));
    await stores[0].put(THINGS, 'a', 0);
    await race((store) => store.update(THINGS, 'a', (value) => value + 1));
    expect((await race((store) => store.take(THINGS, 'a'))).filter(Boolean)).toEqual([20]);
    expect(await stores[0].list(THINGS)).toEqual([]);
  });

  it('counts within a window, and never below zero', async () => {
    const [store] = await twoConnections();
    const first = await store.count('a', 2, 60_000);
    const second = await store.count('a', 1, 600_000);
    expect([first.count, second.count]).toEqual([2, 3]);
    expect(second.resetsAt).toBeGreaterThan(Date.now());
    expect(second.resetsAt).toBeLessThanOrEqual(Date.now() + 60_000);
    expect((await store.count('a', -5, 60_000)).count).toBe(0);
    expect((await store.count('a', 1, 60_000)).count).toBe(1);
    await store.count('brief', 1, 50);
    await expect.poll(async () => (await store.count('brief', 0, 50)).count).toBe(0);
  });

  it('is filled only while it is empty', async () => {
    const [one, other] = await twoConnections();
    const documents = [{ collection: 'things', key: 'a', json: '1', expiresAt: Date.now() + 60_000 }];
    await one.ping();
    expect(await one.fill(documents)).toBe(true);
    expect(await other.fill([{ collection: 'more', key: 'b', json: '2' }])).toBe(false);
    expect(await other.dump()).toEqual(documents);
  });

  it('fails as unavailable once it is closed', async () => {
    const store = await newPlace()();
    await store.close();
    await expect(store.get(THINGS, 'a')).rejects.toMatchObject({ code: 'unavailable' });
  });
}
