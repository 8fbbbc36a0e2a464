const BLOCK_SIZE = 64;

/** Neighbouring ids. A block never changes: it is replaced, so that long work can go through a list of them. */
export type Block = readonly string[];

/** The index of the first item that `isBefore` does not hold for. */
function firstNotBefore<Item>(items: readonly Item[], isBefore: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

function inBlocks(ids: readonly string[]): Block[] {
  const count = Math.ceil(ids.length / BLOCK_SIZE);
  const size = Math.ceil(ids.length / count);
  return Array.from({ length: count }, (_, index) => ids.slice(index * size, (index + 1) * size));
}

/** Ids in order, so that everything below one prefix is a slice, and in blocks, so that a change moves few of them. */
export class SortedIds {
  private blocks: Block[];

  constructor(ids: Iterable<string> = []) {
    this.blocks = inBlocks([...ids].sort());
  }

  add(id: string): void {
    this.rewrite(id, [id]);
  }

  delete(id: string): void {
    this.rewrite(id, []);
  }

  copy(): SortedIds {
    const copy = new SortedIds();
    copy.blocks = this.allBlocks();
    return copy;
  }

  allBlocks(): Block[] {
    return [...this.blocks];
  }

  startingWith(prefix: string): string[] {
    const found: string[] = [];
    for (const block of this.blocks.slice(this.blockOf(prefix), this.blockOf(`${prefix}\uffff`) + 1))
      for (const id of block) if (id.startsWith(prefix)) found.push(id);
    return found;
  }

  /** The ids that sort next to where `id` would stand. */
  around(id: string, reach: number): string[] {
    const at = this.blockOf(id);
    const near = this.blocks.slice(Math.max(0, at - reach), at + reach + 1).flat();
    const index = firstNotBefore(near, (other) => other < id);
    return near.slice(Math.max(0, index - reach), index + reach);
  }

  private rewrite(id: string, replacement: string[]): void {
    const at = this.blockOf(id);
    const block = this.blocks[at] ?? [];
    const index = firstNotBefore(block, (other) => other < id);
    this.blocks.splice(at, 1, ...inBlocks(block.toSpliced(index, block[index] === id ? 1 : 0, ...replacement)));
  }

  /** Where the id stands or would stand. */
  private blockOf(id: string): number {
    return Math.max(0, firstNotBefore(this.blocks, (block) => block[0]! <= id) - 1);
  }
}
