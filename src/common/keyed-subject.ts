import { Observable, type Subscriber } from 'rxjs';

/** Hands each value to the listeners of its key alone, so that a change costs the same however many others listen. */
export class KeyedSubject<T> {
  private readonly listeners = new Map<string, Set<Subscriber<T>>>();

  next(key: string, value: T): void {
    for (const listener of this.listeners.get(key) ?? []) listener.next(value);
  }

  of(key: string): Observable<T> {
    return new Observable((subscriber) => {
      const listeners = this.listeners.get(key) ?? new Set();
      this.listeners.set(key, listeners.add(subscriber));
      return (): void => {
        listeners.delete(subscriber);
        if (listeners.size === 0) this.listeners.delete(key);
      };
    });
  }
}
