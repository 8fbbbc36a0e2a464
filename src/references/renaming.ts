import type { Catalog } from '../catalog/catalog.js';
import { isWithin } from '../common/ids.js';
import { BINDING_FIELD, ID_END, LONGEST_ID } from './ids-in-text.js';

const INERT_ID = /^(?:0_userdata|[a-z][\w-]*)\.\d+\.[\p{L}\p{N}_.:#-]+$/u;
const ID_CHARACTERS = /^[\p{L}\p{N}_.:#-]*/u;

/** Such an id means nothing in a text of any language: not in JavaScript, JSON, XML, HTML, a URL or a shell. */
export function isInertId(id: string): boolean {
  return INERT_ID.test(id);
}

/** Undefined leaves the id as it is. */
export type Rename = (id: string, position: number) => string | undefined;

/** Finds the ids at and below some roots in any text, whether or not they exist. */
export class Renaming {
  private readonly start: RegExp;

  constructor(
    private readonly catalog: Pick<Catalog, 'get'>,
    private readonly roots: string[],
  ) {
    const any = roots.map((root) =>
      root.replace(/[^\p{L}\p{N}_-]/gu, (one) => `\\u{${one.codePointAt(0)!.toString(16)}}`),
    );
    // In the source of a string, "\n" ends in a letter.
    this.start = new RegExp(String.raw`(?:(?<![\p{L}\p{N}_.-])|(?<=\\[nrt]))(?:${any.join('|')})`, 'gu');
  }

  covers(id: string): boolean {
    return this.roots.some((root) => isWithin(id, root));
  }

  mayConcern(text: string): boolean {
    return this.roots.some((root) => text.includes(root));
  }

  in(text: string, rename: Rename): string {
    let [result, done] = ['', 0];
    for (const { index, 0: root } of text.matchAll(this.start)) {
      const id = index < done ? '' : this.idAt(text.slice(index, index + LONGEST_ID), root);
      const other = this.covers(id) ? rename(id, index) : undefined;
      if (other === undefined) continue;
      result += text.slice(done, index) + other;
      done = index + id.length;
    }
    return result + text.slice(done);
  }

  /** An id may hold spaces and punctuation, so the longest that exists goes before the one that merely looks whole. */
  private idAt(text: string, root: string): string {
    const plain = (root + ID_CHARACTERS.exec(text.slice(root.length))![0]).replace(/[.:]+$/, '');
    const ends = Array.from(text.split(/["`\n]/, 1)[0]!.matchAll(ID_END), ({ index }) => index);
    const known = ends.findLast((end) => end >= plain.length && this.catalog.get(text.slice(0, end)));
    return known === undefined && !this.roots.includes(plain)
      ? plain.replace(BINDING_FIELD, '')
      : text.slice(0, known ?? plain.length);
  }
}
