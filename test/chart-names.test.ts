import 'reflect-metadata';
import { readdirSync } from 'node:fs';
import { Subject } from 'rxjs';
import { expect, it } from 'vitest';
import type { Model } from '../catalogs/model.js';
import { Catalog } from '../src/catalog/catalog.js';
import { nameOf } from '../src/catalog/entry.js';
import { Enums } from '../src/catalog/enums.js';
import { namesOf } from '../src/chart/names.js';
import { Home } from '../src/devices/home.js';
import { HomeModel } from '../src/devices/model/home-model.js';
import { SeriesNames } from '../src/history/series-names.js';

const LAYOUTS = readdirSync('catalogs/layouts').filter((file) => /^[^.]+\.ts$/.test(file));

/** Every state of a model, as the server describes it to the chart. */
async function statesOf({ objects }: Model) {
  const members = objects.filter(({ type }) => type === 'state').map(({ _id }) => _id);
  const all = [...objects, { _id: 'enum.rooms.gallery', type: 'enum', common: { name: 'Gallery', members } }];
  const catalog = new Catalog({ changes: new Subject(), followAll: async () => all } as never, console as never);
  catalog.onModuleInit();
  const enums = new Enums(catalog);
  const access = { listable: () => () => true, canReadState: () => true, seesEverything: () => true };
  const addOns = { presentAmong: async () => () => true };
  const home = new Home(new HomeModel(catalog, enums), catalog, enums, access as never, addOns as never);
  const view = await home.viewFor({} as never);
  return catalog.entriesOf([...new Set(members)]).map((entry) => ({
    id: entry.id,
    name: nameOf(entry, 'en'),
    ...new SeriesNames(catalog, enums).of(view, entry),
  }));
}

it.each(LAYOUTS)('gives each state of %s a name of its own, with its room and without a bare key', async (file) => {
  const models: Model[] = (await import(`../catalogs/layouts/${file.slice(0, -3)}.ts`)).MODELS;
  for (const model of models) {
    const states = await statesOf(model);
    const names = namesOf(states);
    expect(new Set(names).size, model.name).toBe(states.length);
    for (const state of states) {
      const [alone] = namesOf([state]);
      expect(alone, state.id).toContain(' · Gallery');
      expect(alone!.split(' · ')[0]!.toLowerCase(), state.id).not.toBe(state.id.split('.').at(-1)!.toLowerCase());
    }
  }
});
