import type { Input } from './program.js';
import type { Known, Values } from './values.js';
import type { Reported, World } from './world.js';

export interface SwitchOffs {
  hear(id: string, state: Reported): void;
  /** False or 0 while it has been told to go off and has yet to say so. */
  awaited(input: Input, convert: Values['convert']): Known;
}

/** For a moment after "off", a device may still report "on". Taken for its way back, that would leave it on. */
export function createSwitchOffs(world: World): SwitchOffs {
  const ANSWER_MS = 10_000;
  const heard: { id: string; val: Known; isCommand: boolean; at: number }[] = [];
  const forgetOld = (): void => {
    while (heard.length > 0 && world.now() - heard[0]!.at >= ANSWER_MS) heard.shift();
  };

  return {
    hear(id, { val, ack }): void {
      forgetOld();
      heard.push({ id, val, isCommand: ack === false, at: world.now() });
    },
    awaited({ read, as, switchedBy }, convert): Known {
      forgetOld();
      const last = heard.findLastIndex(({ id, isCommand }) => isCommand && id === switchedBy!.read);
      const commanded = convert(heard[last]?.val, switchedBy!.as);
      if (commanded !== false && commanded !== 0) return undefined;
      const isAnswered = heard.slice(last + 1).some(({ id, val }) => id === read && convert(val, as) === commanded);
      return isAnswered ? undefined : commanded;
    },
  };
}
