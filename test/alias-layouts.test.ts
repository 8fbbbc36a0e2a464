import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { judgeAliases } from '../catalogs/aliases.js';

const LAYOUTS = readdirSync('catalogs/layouts').filter((file) => /^[^.]+\.ts$/.test(file));

it("an alias of any device in the adapters' layouts shows and writes what the device means", async () => {
  const models = await Promise.all(
    LAYOUTS.map(async (file) => (await import(`../catalogs/layouts/${file.slice(0, -3)}.ts`)).MODELS),
  );
  const verdicts = await judgeAliases(models.flat());
  expect(verdicts.filter(({ faults }) => faults.length > 0)).toEqual([]);
  expect(verdicts.reduce((sum, { checks }) => sum + checks, 0)).toBeGreaterThan(300);
});
