import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { SortedIds } from './sorted-ids.js';

const id = fc.string({ unit: fc.constantFrom('a', 'b', 'ü', '.'), minLength: 1, maxLength: 6 });
const many = { maxLength: 600, size: 'max' } as const;

it('keeps ids as one sorted list would, through any changes', () => {
  const changes = fc.array(fc.tuple(fc.constantFrom('add', 'delete'), id), many);
  fc.assert(
    fc.property(fc.uniqueArray(id, many), changes, id, (first, steps, probe) => {
      const [ids, plain] = [new SortedIds(first), new Set(first)];
      for (const [action, changed] of steps) {
        ids[action](changed);
        plain[action](changed);
      }
      const sorted = [...plain].sort();
      const place = sorted.filter((other) => other < probe).length;
      expect(ids.allBlocks().flat()).toEqual(sorted);
      for (const prefix of ['', probe.slice(0, 1), probe])
        expect(ids.startingWith(prefix)).toEqual(sorted.filter((other) => other.startsWith(prefix)));
      expect(ids.around(probe, 70)).toEqual(sorted.slice(Math.max(0, place - 70), place + 70));
    }),
    { numRuns: 60 },
  );
});

it('leaves no empty block, whatever the number of ids', () => {
  for (const count of [0, 1, 64, 65, 129, 4097, 4161]) {
    const ids = new SortedIds(Array.from({ length: count }, (_, index) => `s${index}`));
    expect(ids.allBlocks().filter((block) => block.length === 0)).toEqual([]);
    for (const known of ids.startingWith('')) ids.delete(known);
    expect(ids.allBlocks()).toEqual([]);
  }
});
