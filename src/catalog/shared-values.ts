const REMEMBERED = 4000;
const LONGEST_KEY = 2000;

/** Thousands of objects have the same name, rights or labels. The index keeps each once. */
export class SharedValues<Value> {
  private readonly values = new Map<string, Value>();

  of(key: string, make: () => Value): Value {
    const known = this.values.get(key);
    if (known !== undefined) return known;
    const value = make();
    if (this.values.size >= REMEMBERED) this.values.clear();
    if (key.length <= LONGEST_KEY) this.values.set(key, value);
    return value;
  }
}
