// The controller replaces these characters in an id without a word, and so would write to another id.
export const OUTSIDE_IDS = /[^._\-/ :!#$%&()+=@^{}|~\p{Ll}\p{Lu}\p{Nd}]/gu;

/** A name as one segment of an id. */
export function idSegment(name: string): string {
  return name.trim().normalize().replace(OUTSIDE_IDS, '_').replace(/[\s.]/g, '_');
}

export function isRewrittenId(id: string): boolean {
  return id.search(OUTSIDE_IDS) >= 0 || id.endsWith('.');
}

export function adapterOf(id: string): string {
  return id.split('.', 1)[0]!;
}

export function parentId(id: string): string {
  return id.slice(0, Math.max(0, id.lastIndexOf('.')));
}

export function lastSegment(id: string): string {
  return id.slice(id.lastIndexOf('.') + 1);
}

/** The id itself, then each ancestor up to the root. */
export function lineage(id: string): string[] {
  const ids: string[] = [];
  for (let current = id; current; current = parentId(current)) ids.push(current);
  return ids;
}

export function isWithin(id: string, ancestor: string): boolean {
  return id.length === ancestor.length ? id === ancestor : id[ancestor.length] === '.' && id.startsWith(ancestor);
}

/** `hue.0` for `hue.0.lamp.on`; empty where the id belongs to no instance. */
export function instanceOf(id: string): string {
  return /^[^.]+\.\d+(?=\.|$)/.exec(id)?.[0] ?? '';
}

/** Matches ids against a pattern in which `*` stands for any text. Without a regular expression it cannot backtrack. */
export function patternMatcher(pattern: string): (id: string) => boolean {
  const [head = '', ...rest] = pattern.split('*');
  const tail = rest.pop();
  if (tail === undefined) return (id) => id === pattern;
  const middle = rest.filter(Boolean);
  return (id) => {
    if (!id.startsWith(head) || !id.endsWith(tail)) return false;
    let position = head.length;
    for (const part of middle) {
      position = id.indexOf(part, position);
      if (position < 0) return false;
      position += part.length;
    }
    return position <= id.length - tail.length;
  };
}
