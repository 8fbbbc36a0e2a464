import { expect } from 'vitest';

const ANYTHING = '…';
const EXCHANGE = /^```text\n(call .*?)^```$/gms;

interface Line {
  word: string;
  rest: string;
}

/** The blocks of a page that begin with a call. docs/requests.md explains their lines. */
export function exchangesIn(markdown: string): Line[][] {
  return [...markdown.matchAll(EXCHANGE)].map(([, block]) =>
    block!
      .trim()
      .split(/\n(?=\S)/)
      .map((line) => {
        const [word, ...rest] = line.split(/\s+/);
        return { word: word!, rest: rest.join(' ') };
      }),
  );
}

/** Splits `tool {…}` or `id {…}`. */
export function nameAndJson(rest: string): [string, string] {
  const start = rest.indexOf(' {');
  return [rest.slice(0, start), rest.slice(start + 1)];
}

function matcher(stated: unknown): unknown {
  if (stated === ANYTHING) return expect.anything();
  if (typeof stated === 'string' && stated.includes(ANYTHING)) {
    const parts = stated.split(ANYTHING).map((part) => part.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
    return expect.stringMatching(new RegExp(`^${parts.join('.*')}$`, 's'));
  }
  if (Array.isArray(stated)) {
    const items = stated.filter((item) => item !== ANYTHING).map(matcher);
    return items.length < stated.length ? expect.arrayContaining(items) : items;
  }
  if (typeof stated !== 'object' || stated === null) return stated;
  return expect.objectContaining(Object.fromEntries(Object.entries(stated).map(([key, one]) => [key, matcher(one)])));
}

/** What `toEqual` takes for shortened JSON: objects may have more fields, and `…` stands for what is left out. */
export function shortened(json: string) {
  return matcher(JSON.parse(json.replaceAll(/"(?:[^"\\]|\\.)*"|…/g, (part) => (part === ANYTHING ? '"…"' : part))));
}
