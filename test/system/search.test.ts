import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { buildingOf, loadStock } from '../../catalogs/building.js';
import { ScratchIoBroker } from '../../src/demo/scratch/scratch-iobroker.js';
import { Assistant } from '../support/clients.js';
import { useHome } from '../support/home.js';

/** Written and labelled by a language model that saw the two homes' objects, and not the search. */
const QUERIES: { home: 'demo' | 'building'; language: string; query: string; meant: string[] }[] = JSON.parse(
  readFileSync('test/fixtures/search-queries.json', 'utf8'),
);

const demo = useHome();
let building: ScratchIoBroker;
let inBuilding: Assistant;

beforeAll(async () => {
  const { objects, states } = buildingOf(await loadStock(), 2500);
  building = await ScratchIoBroker.create({ objects, states, compact: true, systemConfig: { language: 'de' } });
  await building.start();
  inBuilding = await Assistant.connect(`${(await building.addInstance('mcp')).url}/mcp`);
  await inBuilding.data('home_overview');
});

afterAll(async () => {
  await inBuilding.close();
  await building.destroy();
});

it('puts what was meant first for 90 of 100 queries, and for 43 of 50 in each language', async ({ annotate }) => {
  const misses: { language: string; line: string }[] = [];
  for (const { home, language, query, meant } of QUERIES) {
    const { results } = await (home === 'demo' ? demo.ai : inBuilding).data('search_objects', { query, limit: 1 });
    if (!meant.includes(results[0]?.id))
      misses.push({ language, line: `${query}: ${results[0]?.id}, not ${meant[0]}` });
  }
  const report = misses.map(({ line }) => line).join('\n');
  await annotate(`${QUERIES.length - misses.length} right in first place`);

  expect(QUERIES).toHaveLength(100);
  expect(misses.length, report).toBeLessThanOrEqual(10);
  for (const own of Map.groupBy(misses, ({ language }) => language).values())
    expect(own.length, report).toBeLessThanOrEqual(7);
});

it.each(['Rollladen Bad 99', 'Sauna Temperatur', 'xyzzy', 'Temperatur Küche 2 Aquarium'])(
  'finds nothing for %j',
  async (query) => {
    expect((await inBuilding.data('search_objects', { query })).results).toEqual([]);
  },
);

it('pages through every match once', async () => {
  const pages = await inBuilding.pages('search_objects', { query: 'temperatur', limit: 37 });
  const ids = pages.flatMap(({ results }) => results.map(({ id }: any) => id));
  expect([ids.length, new Set(ids).size]).toEqual([pages[0].total, pages[0].total]);
  expect(pages.length).toBeGreaterThan(2);
});
