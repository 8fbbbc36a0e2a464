/** Ids in order, so that everything below one prefix is a slice. */
export class SortedIds {
  private readonly ids: string[];

  constructor(ids: Iterable<string> = []) {
    this.ids = [...ids].sort();
  }

  add(id: string): void {
    const index = this.firstFrom(id);
    if (this.ids[index] !== id) this.ids.splice(index, 0, id);
  }

  delete(id: string): void {
    const index = this.firstFrom(id);
    if (this.ids[index] === id) this.ids.splice(index, 1);
  }

  startingWith(prefix: string): string[] {
    return this.ids.slice(this.firstFrom(prefix), this.firstFrom(`${prefix}\uffff`));
  }

  /** The ids that sort next to where `id` would stand. */
  around(id: string, reach: number): string[] {
    const index = this.firstFrom(id);
    return this.ids.slice(Math.max(0, index - reach), index + reach);
  }

  private firstFrom(id: string): number {
    let low = 0;
    let high = this.ids.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.ids[middle]! < id) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
