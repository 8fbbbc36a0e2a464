import { patternMatcher } from '../common/ids.js';

export type ScriptAccess = 'writes' | 'reads' | 'unclear';

export interface SourceUse {
  access: ScriptAccess;
  lines: number[];
}

const LOOKBACK = 120;
const WRITER = String.raw`\b(?:set(?:Foreign)?State\w{0,12}|toggleState\w{0,5})\s{0,9}\(\s{0,40}`;
const READER = String.raw`(?:\b(?:(?:get|exists)(?:State|Object)\w{0,7}|on|once|subscribe)\s{0,9}\(|\b(?:on|once|subscribe)\s{0,9}\(\s{0,40}\{\s{0,40}id\s{0,9}:)[\s[]{0,40}`;
const IN_WRITE = new RegExp(`${WRITER}$`);
const IN_READ = new RegExp(`${READER}$`);
const FIRST_ARGUMENT = String.raw`(?:[\w$]{1,80}\.){0,5}([\w$]{1,80})(?![\w$.])`;
const WRITTEN_NAME = new RegExp(WRITER + FIRST_ARGUMENT, 'g');
const WRITES_COMPUTED_ID = new RegExp(String.raw`${WRITER}(?![\s'"])`);
const ASSIGNED = /([\w$]{1,80})\s{0,9}[=:]\s{0,40}$/;
const COMMENT = /^\s*(?:\/\/|\/?\*(?!.*\*\/))/;

/** Whether a quoted text could lead to one of the ids when the script runs: as a pattern, a template or a prefix. */
export function couldReach(literal: string, ids: readonly string[]): boolean {
  const pattern = literal.replace(/\$\{[^}]*\}?/g, '*');
  const matches = patternMatcher(pattern.includes('*') ? pattern : `${pattern.replace(/\.$/, '')}.*`);
  return ids.some(matches);
}

/** Where the quoted texts stand in a script, and what it seems to do with them. It reads text; it does not parse. */
export function scanSource(source: string, literals: readonly string[]): SourceUse | undefined {
  const wanted = new Set(literals);
  const writtenNames = new Set([...source.matchAll(WRITTEN_NAME)].map(([, name]) => name));
  const otherwise = WRITES_COMPUTED_ID.test(source) ? 'unclear' : 'reads';
  const accessAt = (offset: number): ScriptAccess => {
    const before = source.slice(Math.max(0, offset - LOOKBACK), offset);
    if (IN_WRITE.test(before)) return 'writes';
    if (IN_READ.test(before)) return 'reads';
    return writtenNames.has(ASSIGNED.exec(before)?.[1]) ? 'writes' : otherwise;
  };

  const lines = new Set<number>();
  const found = new Set<ScriptAccess>();
  let offset = 0;
  for (const [index, line] of source.split('\n').entries()) {
    for (const match of COMMENT.test(line) ? [] : line.matchAll(/['"`](?=([^'"`]{1,600})['"`])/g)) {
      if (!wanted.has(match[1]!)) continue;
      lines.add(index + 1);
      found.add(accessAt(offset + match.index));
    }
    offset += line.length + 1;
  }
  const access = (['writes', 'unclear', 'reads'] as const).find((kind) => found.has(kind));
  return access && { access, lines: [...lines] };
}
