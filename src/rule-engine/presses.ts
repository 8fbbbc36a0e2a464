import type { Key } from './program.js';
import type { Watcher } from './triggers.js';
import type { Values } from './values.js';
import type { World } from './world.js';

/** Tells a key's short, long and double presses apart. */
export function createPresses(key: Key, world: World, values: Values, fire: () => void): Watcher {
  const GAP_MS = 800;
  const counted = (): unknown => key.counter && world.states.get(key.counter.read)?.val;
  let [count, lastAt, isDown] = [counted(), -Infinity, false];
  const watcher: Watcher = {
    due: undefined,
    hear(id, isOwn) {
      if (isOwn || !(world.states.get(id)?.ack !== false || key.takesCommands)) return;
      if (key.counter && counted() === count) return;
      count = counted();
      const [now, wasDown] = [world.now(), isDown];
      isDown = values.meets(values.of(key.source), key.test) === true;
      if (key.counts === 'held' && isDown !== wasDown) watcher.due = isDown ? now + GAP_MS : undefined;
      if (key.counts === 'held' || !isDown) return;
      const follows = now - lastAt <= GAP_MS;
      lastAt = follows && key.counts === 'twice' ? -Infinity : now;
      if (key.counts === 'once') watcher.due = follows ? undefined : now + GAP_MS;
      else if (key.counts === 'each' || follows === (key.counts === 'twice')) fire();
    },
    wake() {
      watcher.due = undefined;
      fire();
    },
  };
  return watcher;
}
