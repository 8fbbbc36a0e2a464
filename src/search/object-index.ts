import { type Entry, membersOf } from '../catalog/entry.js';
import { lastSegment, parentId } from '../common/ids.js';
import { memoized } from '../common/memoized.js';
import { fold } from '../common/text.js';
import { Lexicon } from './lexicon.js';

const ROOT = 0;

/** As it is written, and by its words: `AutoTimerOff`.  */
const readKey = (key: string): string => `${fold(key)}|${fold(key.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2'))}`;

/** Every id and every branch above one as a row of numbers. A parent's row comes before those below it. */
export class ObjectIndex {
  readonly lexicon = new Lexicon();
  /** Undefined for a branch that is no object, and for an object that was deleted. */
  readonly entries: (Entry | undefined)[] = [undefined];
  readonly parents = [ROOT];
  readonly isBranch = [true];
  /** Numbers of the lexicon's texts. A key is the last segment of an id. */
  readonly names = [0];
  readonly keys = [0];
  readonly roles = [0];
  /** The rows of each room's and each function's members, by its own row. */
  readonly groups = new Map<number, number[]>();
  /** Changes leave words and rows behind, so an index that has seen many is built anew. */
  replaced = 0;
  private readonly rows = new Map<string, number>();

  get size(): number {
    return this.parents.length;
  }

  put(id: string, entry: Entry | undefined): void {
    const row = this.rowOf(id);
    if (this.entries[row]) this.replaced++;
    this.entries[row] = entry;
    this.names[row] = entry ? this.lexicon.numberOf(entry.nameText) : 0;
    this.roles[row] = entry ? this.lexicon.numberOf(`.${entry.role} ${entry.unit ?? ''}`, fold) : 0;
    if (!/^enum\.[^.]+\./.test(id)) return;
    this.groups.set(row, entry ? membersOf(entry).map((member) => this.rowOf(member)) : []);
  }

  rowOf(id: string): number {
    return memoized(this.rows, id, () => {
      const missing = [id];
      let above = parentId(id);
      for (; above && !this.rows.has(above); above = parentId(above)) missing.push(above);
      let parent = this.rows.get(above) ?? ROOT;
      for (const branch of missing.reverse()) parent = this.addRow(branch, parent);
      return parent;
    });
  }

  private addRow(id: string, parent: number): number {
    this.rows.set(id, this.size);
    this.entries.push(undefined);
    this.isBranch.push(false);
    this.isBranch[parent] = true;
    this.names.push(0);
    this.roles.push(0);
    // The dot keeps it apart from a text that is folded already.
    this.keys.push(this.lexicon.numberOf(`.${lastSegment(id)}`, readKey));
    return this.parents.push(parent) - 1;
  }
}
