import { asFailure } from './failure.js';

/** Collects what an answer had to leave out, so that one missing right does not cost the caller the rest. */
export class Gaps {
  private readonly notes = new Set<string>();

  add(what: string, reason: string): void {
    this.notes.add(`${what}: ${reason}`);
  }

  async tolerate<T>(what: string, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      this.add(what, asFailure(error).message);
      return undefined;
    }
  }

  list(): string[] | undefined {
    return this.notes.size > 0 ? [...this.notes] : undefined;
  }
}
