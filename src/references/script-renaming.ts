import { isDeepStrictEqual } from 'node:util';
import type * as acorn from 'acorn';
import { isRecord, mapValues } from '../common/json.js';
import { isInertId, type Rename, type Renaming } from './renaming.js';
import { parentsBelow, parse } from './script-references.js';

// Both editors keep their model in the last line, and make the code anew from that whenever the script is saved.
const MODEL = /^(\/\/)(\S.*?)(\s*)$(?![^]*\S)/m;
const POSITIONS = new Set(['start', 'end', 'loc', 'range', 'raw']);

export type Renamed = { source: string } | { problem: string };

function isText(node: acorn.AnyNode): boolean {
  return node.type === 'TemplateElement' || (node.type === 'Literal' && typeof node.value === 'string');
}

/** The syntax tree without what tells only where and how things are spelt, and with `retold` applied to its texts. */
function shapeOf(part: unknown, retold: (text: string) => string): unknown {
  if (Array.isArray(part)) return part.map((child) => shapeOf(child, retold));
  if (!isRecord(part) || part instanceof RegExp) return part;
  const isTextValue = (key: string): boolean => key === 'cooked' || (key === 'value' && part.type === 'Literal');
  return mapValues({ ...part }, (value, key) =>
    POSITIONS.has(key) ? null : typeof value === 'string' && isTextValue(key) ? retold(value) : shapeOf(value, retold),
  );
}

/** Blockly's model is XML in base64, and in most versions percent-encoded in between. */
function inBlockly(model: string, retold: (text: string) => string): string | undefined {
  const decoded = Buffer.from(model, 'base64').toString();
  const isEscaped = decoded.startsWith('%3C');
  const xml = isEscaped ? decodeURIComponent(decoded) : decoded;
  if (!xml.startsWith('<xml')) return undefined;
  const renamed = retold(xml);
  return renamed === xml ? model : Buffer.from(isEscaped ? encodeURIComponent(renamed) : renamed).toString('base64');
}

function withModel(source: string, engineType: string, retold: (text: string) => string): string | undefined {
  // Rules also repeats its model in a block comment.
  if (/^rules/i.test(engineType)) return retold(source);
  if (!/^blockly/i.test(engineType)) return source;
  const found = MODEL.exec(source);
  try {
    const model = found && inBlockly(found[2]!, retold);
    return model
      ? source.slice(0, found.index) + `//${model}${found[3]}` + source.slice(found.index + found[0].length)
      : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Swaps ids in a script's strings and in its editor's model. The proof that nothing else changes: the result is parsed
 * again, and its syntax tree must be the old one with only those ids swapped. A new id must be inert, since a script
 * may hand any string to a shell.
 */
export function renameInScript(source: string, engineType: string, renaming: Renaming, rename: Rename): Renamed {
  const root = parse(source, engineType);
  if (!root) return { problem: 'It has a syntax error, so a swap could not be proved harmless.' };
  const swaps = new Map<string, string | undefined>();
  const texts = [...parentsBelow(root).keys()].filter(isText).sort((a, b) => a.start - b.start);
  let [code, done] = ['', 0];
  for (const { start, end } of texts.filter((node, index) => node.start !== texts[index - 1]?.start)) {
    const renamed = renaming.in(source.slice(start, end), (id, position) =>
      swaps.set(id, rename(id, start + position)).get(id),
    );
    [code, done] = [code + source.slice(done, start) + renamed, end];
  }
  const odd = [...swaps.values()].find((id) => id !== undefined && !isInertId(id));
  if (odd) return { problem: `${odd} has characters that could mean something in a script. Use an alias of it.` };

  const retold = (text: string): string => renaming.in(text, (id) => swaps.get(id));
  const whole = withModel(code + source.slice(done), engineType, retold);
  if (whole === undefined) return { problem: 'Its blocks cannot be read, and the editor would take a swap back.' };
  const isProved = isDeepStrictEqual(
    shapeOf(root, retold),
    shapeOf(parse(whole, engineType), (text) => text),
  );
  return isProved ? { source: whole } : { problem: 'It spells the id in a way that cannot be swapped safely.' };
}
