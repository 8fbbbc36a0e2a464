import { readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { judgeAliases } from './aliases.js';
import { judge } from './judge.js';
import type { Model, StoredObject } from './model.js';
import { installPackages } from './packages.js';
import { loadProduct } from './product.js';
import { causes, layout, missedTargets, table } from './report.js';
import { homematicModels, isHomematic } from './sources/homematic.js';
import { modelsByRole, readExport } from './sources/object-export.js';
import { shellyModels } from './sources/shelly.js';
import { zigbeeModels } from './sources/zigbee.js';
import { zigbee2mqttModels } from './sources/zigbee2mqtt.js';

const ORIGINS = {
  packages: 'adapter run; truth from its catalog',
  layouts: 'adapter read, not run; labelled by a language model',
  exports: 'object export; truth from its own metadata',
};

interface Catalog {
  name: string;
  /** Where its objects and its truth come from, and so how far its figures can be trusted. */
  origin: keyof typeof ORIGINS;
  models: () => Promise<Model[]>;
  /** For objects that no catalog explains: what is found in them is listed, and only hazards count. */
  unexplained?: StoredObject[];
}

const { values: options, positionals: exportFiles } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', multiple: true },
    kind: { type: 'string' },
    show: { type: 'string' },
    verbose: { type: 'boolean' },
    aliases: { type: 'boolean' },
  },
});

function fromPackages(): Catalog[] {
  const sources = { zigbee2mqtt: zigbee2mqttModels, zigbee: zigbeeModels, shelly: shellyModels };
  return Object.entries(sources).map(([name, build]) => ({
    name,
    origin: 'packages',
    models: async () => build(await installPackages()),
  }));
}

function fromLayouts(): Catalog[] {
  const folder = fileURLToPath(new URL('layouts', import.meta.url));
  const files = readdirSync(folder).filter((file) => /^[^.]+\.ts$/.test(file));
  return files.map((file) => ({
    name: basename(file, '.ts'),
    origin: 'layouts',
    models: async () => ((await import(/* @vite-ignore */ join(folder, file))) as { MODELS: Model[] }).MODELS,
  }));
}

function fromExport(file: string): Catalog[] {
  // npm runs a script in the package's folder, not in the one where it was typed.
  const objects = readExport(resolve(process.env.INIT_CWD ?? '', file));
  const [homematic, others] = [objects.filter(isHomematic), objects.filter((object) => !isHomematic(object))];
  const origin = 'exports' as const;
  return [
    ...(homematic.length > 0 ? [{ name: 'homematic', origin, models: async () => homematicModels(homematic) }] : []),
    ...(others.some(({ type }) => type === 'state')
      ? [{ name: basename(file), origin, models: async () => modelsByRole(others), unexplained: others }]
      : []),
  ];
}

const print = (lines: string[]) => lines.forEach((line) => console.log(line));

async function countDevices(objects: StoredObject[]): Promise<string> {
  const byType = Map.groupBy((await loadProduct(objects)).devices, ({ type }) => type);
  return [...byType].map(([type, devices]) => `${devices.length} ${type}`).join(', ') || 'no device';
}

/** Prints a catalog's figures, and returns the targets that it misses. */
async function examine({ name, origin, models: build, unexplained }: Catalog): Promise<string[]> {
  const models = await build();
  const verdicts = await judge(models, options.kind);
  if (unexplained) {
    const hazardous = verdicts.filter(({ faults }) => faults.some(({ isHazard }) => isHazard));
    print(['', `${name}: ${await countDevices(unexplained)}`, ...causes(hazardous)]);
    return hazardous.length > 0 ? [`${hazardous.length} with a hazard`] : [];
  }
  if (verdicts.length === 0) return options.kind ? [] : ['nothing to judge'];
  const judged = models.filter(({ things }) => things.length > 0).length;
  print([
    '',
    `${name} (${ORIGINS[origin]}): ${models.length} models, ${judged} with something to judge`,
    ...table(verdicts),
  ]);
  if (options.verbose) print(causes(verdicts));
  return missedTargets(verdicts);
}

async function examineAliases({ name, models }: Catalog): Promise<string[]> {
  const verdicts = await judgeAliases(await models());
  const made = verdicts.filter(({ isMade }) => isMade);
  const wrong = made.filter(({ faults }) => faults.length > 0);
  const checks = made.reduce((sum, verdict) => sum + verdict.checks, 0);
  print([
    `${name}: ${made.length} of ${verdicts.length} things get an alias; ${checks} checks, ${wrong.length} things with a fault`,
  ]);
  if (options.verbose)
    print(
      verdicts.flatMap(({ model, kind, isMade, faults }) =>
        (isMade ? faults : ['refused']).map((fault) => `  ${kind} ${model}: ${fault}`),
      ),
    );
  return wrong.length > 0 ? [`${wrong.length} aliases with a fault`] : [];
}

async function show(catalogs: Catalog[], wanted: string): Promise<string[]> {
  let isFound = false;
  for (const catalog of catalogs) {
    for (const model of (await catalog.models()).filter(({ name }) => name === wanted)) {
      print(['', `${catalog.name}:`, ...layout(model), `  found: ${await countDevices(model.objects)}`]);
      print(causes(await judge([model])));
      isFound = true;
    }
  }
  return isFound ? [] : [`There is no model "${wanted}".`];
}

async function run(): Promise<string[]> {
  const all = [...fromPackages(), ...fromLayouts(), ...exportFiles.flatMap(fromExport)];
  const names = [...all.map(({ name }) => name), ...Object.keys(ORIGINS)];
  const unknown = options.only?.find((name) => !names.includes(name));
  if (unknown) return [`There is no catalog "${unknown}". There are: ${names.join(', ')}.`];
  const chosen = all.filter(({ name, origin }) => options.only?.some((one) => one === name || one === origin) ?? true);
  if (options.show) return show(chosen, options.show);
  const problems: string[] = [];
  for (const catalog of chosen)
    problems.push(
      ...(await (options.aliases ? examineAliases : examine)(catalog)).map((miss) => `${catalog.name}: ${miss}`),
    );
  return problems;
}

const problems = await run();
if (problems.length > 0) {
  print(['', ...problems]);
  process.exitCode = 1;
}
