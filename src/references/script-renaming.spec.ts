import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Renaming } from './renaming.js';
import { renameInScript } from './script-renaming.js';

const [OLD, NEW] = ['zigbee.0.a1.state', 'shelly.0.SHSW-1#2#1.Relay0.Switch'];
const EXISTING = new Set([OLD, 'zigbee.0.a1 b.state']);
const renaming = new Renaming({ get: (id) => (EXISTING.has(id) ? ({} as never) : undefined) }, ['zigbee.0.a1']);

const renamed = (source: string, engineType = 'Javascript/js', other = NEW): any =>
  renameInScript(source, engineType, renaming, (id) => (id === OLD ? other : undefined));

describe('renaming in a script', () => {
  it.each([
    `setState('${OLD}', true); // stays: 'zigbee.0.a1.stat'`,
    `on({ id: "${OLD}" }, () => log(\`\${1} ${OLD}: on\`));`,
    `const ids = { '${OLD}': 1 };\r\nlog('first\\n${OLD}.');`,
    `$('state[id=${OLD}]').each(log); await httpGetAsync('http://home/get/${OLD}?x=1');`,
  ])('swaps the id and nothing else in %s', (source) => {
    expect(renamed(source)).toEqual({ source: source.replaceAll(OLD, NEW) });
  });

  it.each([
    `// setState('${OLD}', 1)`,
    `const zigbee = /${OLD}/;`,
    ...[
      `${OLD}_l1`,
      `${OLD}.child`,
      `${OLD}-2`,
      `0_userdata.0.${OLD}`,
      'zigbee.0.a12.state',
      'zigbee.0.a1 b.state',
    ].map((id) => `getState('${id}');`),
  ])('leaves %s alone', (source) => {
    expect(renamed(source)).toEqual({ source });
  });

  it('reads TypeScript', () => {
    const source = `const id: string = '${OLD}';\nenum Lamps { One = '${OLD}' }`;
    expect(renamed(source, 'TypeScript/ts')).toEqual({ source: source.replaceAll(OLD, NEW) });
  });

  it.each([
    ['percent-encoded', encodeURIComponent],
    ['plain', (xml: string) => xml],
  ])("rewrites Blockly's %s model with its code", (_, escape) => {
    const script = (id: string) =>
      `setState('${id}' /* Tür */, true);\n\n//${Buffer.from(escape(`<xml><field name="OID">${id}</field><!--Tür 5%--></xml>`)).toString('base64')}`;
    expect(renamed(script(OLD), 'Blockly')).toEqual({ source: script(NEW) });
  });

  it('rewrites both copies of the model of Rules', () => {
    const script = (id: string) =>
      `on({id: "${id}"}, () => {});\n/*\nconst demo = {\n  "oid": "${id}"\n};\n*/\n\n//{"oid":"${id}"}`;
    expect(renamed(script(OLD), 'Rules')).toEqual({ source: script(NEW) });
  });

  it.each([
    [`setState('${OLD}'`, 'Javascript/js'],
    [`setState('${OLD}', 1);\n//bm90IHhtbA==`, 'Blockly'],
    [`log('${OLD}'); log('zigbee.0.a1.st\\x61te');`, 'Javascript/js'],
  ])('gives up on %s', (source, engineType) => {
    expect(renamed(source, engineType)).toHaveProperty('problem');
  });

  it('takes no new id that could be more than an id', () => {
    const special = fc.constantFrom(...' \'"`$(){}|&;\\/*<>\n!%=+'.split(''));
    fc.assert(
      fc.property(fc.string(), special, fc.string(), (before, character, after) => {
        expect(
          renamed(`exec('echo ${OLD}')`, 'Javascript/js', `0_userdata.0.${before}${character}${after}`),
        ).toHaveProperty('problem');
      }),
    );
    expect(renamed(`exec('ping ${OLD}')`, 'Javascript/js', '10.0.0.1')).toHaveProperty('problem');
  });
});
