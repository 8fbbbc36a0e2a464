import { readdirSync, readFileSync } from 'node:fs';
import { beforeEach, describe, expect, it } from 'vitest';
import { buildHome } from '../src/demo/home/home.js';
import { exchangesIn, nameAndJson, shortened } from './support/exchanges.js';
import { useHome } from './support/home.js';

const read = (page: string) => readFileSync(page, 'utf8');
const REQUESTS = 'docs/requests.md';
const [introduction, ...entries] = read(REQUESTS).split(/^### /m);
const otherPages = ['README.md', ...readdirSync('docs').map((file) => `docs/${file}`)].filter(
  (page) => page.endsWith('.md') && page !== REQUESTS && exchangesIn(read(page)).length > 0,
);

const home = useHome({ compact: false, adapters: ['history', 'scenes', 'javascript', 'ntfy'], historyDays: 21 });
const initial = Object.entries(buildHome().states).filter(([id]) => !id.startsWith('scene.'));

beforeEach(async () => {
  const present = await home.db.getStates(initial.map(([id]) => id));
  for (const [id, state] of initial) {
    if (present[id]?.val !== state.val || !present[id]?.ack) await home.db.setState(id, { ...state, ack: true });
  }
  home.demo.inbox.messages.length = 0;
});

/** Does what the lines say, as a client of its own, and checks all that they state. */
async function run(lines: ReturnType<typeof exchangesIn>[number]) {
  const questions: string[] = [];
  const approve = ({ message }: { message: string }) => {
    questions.push(message);
    return { action: 'accept', content: { approve: true } };
  };
  const ai = await home.connect(lines.some(({ word }) => word === 'approved') ? { elicit: approve } : {});
  let envelope: any;
  for (const [index, { word, rest }] of lines.entries()) {
    switch (word) {
      case 'call': {
        const later = lines.slice(index + 1);
        const nextCall = later.findIndex((line) => line.word === 'call');
        const outcome = nextCall < 0 ? later : later.slice(0, nextCall);
        const stated = (wanted: string) => outcome.filter((line) => line.word === wanted).map((line) => line.rest);
        expect([...stated('answer'), ...stated('refusal')], `the outcome of ${rest}`).toHaveLength(1);
        const [tool, args] = nameAndJson(rest);
        const writes = await home.writesDuring(async () => (envelope = await ai.call(tool, JSON.parse(args))));
        expect(writes, JSON.stringify(envelope)).toEqual(JSON.parse(stated('writes')[0] ?? '{}'));
        break;
      }
      case 'writes':
        expect(lines[index - 1]!.word).toMatch(/^(answer|refusal)$/);
        break;
      case 'answer':
        expect(envelope).toMatchObject({ ok: true });
        expect(envelope.data).toEqual(shortened(rest));
        break;
      case 'refusal':
        expect(envelope).toMatchObject({ ok: false });
        expect(envelope).toEqual(shortened(rest));
        break;
      case 'approved':
        expect(questions.splice(0)).toEqual([shortened(rest)]);
        break;
      case 'happens':
        for (const [id, val] of Object.entries<any>(JSON.parse(rest))) await home.db.setState(id, { val, ack: true });
        break;
      case 'reports':
        for (const [id, val] of Object.entries(JSON.parse(rest)))
          await expect.poll(() => home.db.getState(id)).toMatchObject({ val, ack: true });
        break;
      case 'stored': {
        const [id, object] = nameAndJson(rest);
        expect(await home.db.getObject(id)).toEqual(shortened(object));
        break;
      }
      case 'message':
        await expect.poll(() => home.demo.inbox.messages.map(({ message }) => message)).toEqual([shortened(rest)]);
        break;
      default:
        throw new Error(`An exchange has no line "${word}"`);
    }
  }
}

describe(REQUESTS, () => {
  it('has no call outside its entries', () => {
    expect(entries.length).toBeGreaterThan(0);
    expect(introduction).not.toContain('```');
  });

  it.each(entries.map((entry) => [entry.split('\n')[0]!, entry]))('%s', async (request, entry) => {
    expect(request).toMatch(/^“.+” · „.+“$/);
    expect(entry.match(/```/g)).toHaveLength(2);
    expect(exchangesIn(entry)).toHaveLength(1);
    await run(exchangesIn(entry)[0]!);
  });
});

describe('the exchanges on other pages', () => {
  it('include those of the README', () => {
    expect(otherPages).toContain('README.md');
  });

  it.each(otherPages.flatMap((page) => exchangesIn(read(page)).map((lines) => [page, lines[0]!.rest, lines] as const)))(
    '%s: %s',
    (_page, _call, lines) => run(lines),
  );
});
