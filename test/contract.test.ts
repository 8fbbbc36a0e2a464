import { readdirSync, readFileSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { INSTRUCTIONS } from '../src/mcp/instructions.js';
import { type Assistant, ERAS } from './support/clients.js';
import { useHome } from './support/home.js';
import { LEGACY_SETTINGS, LEGACY_TOOLS, OWN_PORT } from './support/legacy-interface.js';
import { argumentsOf, descriptionOf, portabilityFaults, rangeOf, typeOf } from './support/schemas.js';
import { toolReference } from './support/tool-reference.js';

const { native: DEFAULTS } = JSON.parse(readFileSync('io-package.json', 'utf8'));
const SWITCHES = Object.keys(DEFAULTS).filter((key) => key.startsWith('allow') && typeof DEFAULTS[key] === 'boolean');
const allOn = (except?: string) => Object.fromEntries(SWITCHES.map((key) => [key, key !== except]));

// In compact mode a further instance starts quickly.
const home = useHome({ adapters: ['history', 'scenes'] }, allOn());
let tools: Awaited<ReturnType<Assistant['tools']>>;

beforeAll(async () => {
  tools = await home.ai.tools();
});

it('lists at most 40 tools in at most 30 KB with the default settings, and the instructions name the everyday ones', async () => {
  const ai = await home.connect({ to: await home.iobroker.addInstance('mcp') });
  const listed = await ai.tools();
  expect(listed.length).toBeLessThanOrEqual(40);
  expect(Buffer.byteLength(JSON.stringify({ tools: listed }))).toBeLessThanOrEqual(30_000);
  const named = INSTRUCTIONS.match(/\b[a-z]+_[a-z]+\b/g)!.filter((word) => !/dry_run|outcome_unknown/.test(word));
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(named));
  expect(named).toEqual(expect.arrayContaining(['get_outlook', 'energy_report', 'history_query', 'check_system']));
});

describe('every tool', () => {
  it('matches its snapshot, and no snapshot outlives its tool', async () => {
    for (const tool of tools)
      await expect.soft(`${JSON.stringify(tool, null, 2)}\n`).toMatchFileSnapshot(`snapshots/${tool.name}.json`);
    const names = tools.map(({ name }) => `${name}.json`);
    expect(readdirSync('test/snapshots').filter((file) => !names.includes(file))).toEqual([]);
  });

  it('has a name, a description and a schema that all clients take', () => {
    for (const { name, description, inputSchema } of tools) {
      expect.soft(name).toMatch(/^[a-z][a-z\d_]{0,63}$/);
      expect.soft(description, name).toMatch(/^.{1,1024}$/s);
      expect.soft(portabilityFaults(inputSchema), name).toEqual([]);
      const undescribed = argumentsOf(inputSchema).filter(({ schema }) => !descriptionOf(schema));
      expect
        .soft(
          undescribed.map(({ path }) => path),
          name,
        )
        .toEqual([]);
    }
  });

  it('would be caught with a schema that some do not', () => {
    const properties = {
      a: {},
      b: { type: 'array' },
      c: { type: 'array', items: { type: ['string'], $ref: '#' } },
      d: { anyOf: [{ type: 'string' }], description: 'd' },
    };
    expect(portabilityFaults({ type: 'object', anyOf: [], properties })).toEqual([
      'input uses anyOf',
      'input.a has no type',
      'input.b has no items',
      'input.c[] uses $ref',
      'input.c[] has a list of types',
      'input.d has anyOf beside another key',
    ]);
  });

  it('is in docs/tools.md, with the settings that it needs', async () => {
    const offeredWithout = new Map<string, string[]>();
    for (const setting of SWITCHES) {
      const ai = await home.connect({ to: await home.iobroker.addInstance('mcp', allOn(setting)) });
      offeredWithout.set(
        setting,
        (await ai.tools()).map(({ name }) => name),
      );
    }
    const settingsFor = (name: string) => SWITCHES.filter((setting) => !offeredWithout.get(setting)?.includes(name));
    await expect(await toolReference(tools, settingsFor)).toMatchFileSnapshot('../docs/tools.md');
  });
});

describe('the interface of 1.1.7', () => {
  function valuesAt(data: any, path: string): unknown[] {
    const step = (values: any[], key: string) =>
      key.endsWith('[]') ? values.flatMap((value) => value?.[key.slice(0, -2)]) : values.map((value) => value?.[key]);
    return path.split('.').reduce(step, [data]);
  }

  it('keeps its settings, but for the address of a new instance', () => {
    expect(DEFAULTS).toMatchObject({ ...LEGACY_SETTINGS, bind: '127.0.0.1', port: 8093 });
  });

  it.each(LEGACY_TOOLS)('keeps the annotations and arguments of $name', ({ name, hints, args }) => {
    const tool = tools.find((other) => other.name === name);
    const expected = ['readOnly', 'destructive', 'idempotent', 'openWorld'].map((hint) => [
      `${hint}Hint`,
      hints.includes(hint),
    ]);
    expect(tool?.annotations).toMatchObject(Object.fromEntries(expected));
    const legacy = new Map(args.map((line) => [line.split(/[?:]/)[0], line]));
    const present = argumentsOf(tool?.inputSchema);
    const lines = present.map(({ path, required, schema }) => {
      const range = legacy.get(path)?.includes('..') ? rangeOf(schema) : '';
      const fallback = 'default' in schema ? ` = ${schema.default}` : '';
      // An argument may have become optional, and may have gained choices.
      const choices = legacy.get(path)?.split(/[ |]/).slice(1);
      const type = typeOf(schema)
        .split('|')
        .filter((choice) => !schema.enum || choices?.includes(choice));
      const mark = required || legacy.get(path)?.startsWith(`${path}:`) ? '' : '?';
      return `${path}${mark}: ${type.join('|')}${range}${fallback}`;
    });
    expect(lines).toEqual(expect.arrayContaining(args));
    const isInOldPlace = (path: string) => !path.includes('.') || legacy.has(path.replace(/(\[])?\.[^.]+$/, ''));
    expect(present.filter(({ path, required }) => required && !legacy.has(path) && isInOldPlace(path))).toEqual([]);
  });

  describe.each(ERAS)('keeps the result fields (%s)', (era) => {
    let ai: Assistant;
    beforeAll(async () => {
      ai = await home.connect({ era });
    });

    it.each(LEGACY_TOOLS)('of $name', async ({ name, call, result }) => {
      const data = await ai.data(name, call.port === OWN_PORT ? { ...call, port: home.mcp.port } : call);
      for (const [path, type] of result.map((line) => line.split(': '))) {
        const found = new Set(valuesAt(data, path!).map((value) => typeof value));
        if (type === 'any') expect(found.size > 0 && !found.has('undefined'), `${path} is given`).toBe(true);
        else expect([...found], `${path}`).toEqual([type]);
      }
    });
  });
});
