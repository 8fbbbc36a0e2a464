// A rule with every name resolved and every value checked. Saved scripts hold this as JSON, so it is a stored format.
// A state's id stands only under the keys `read` and `write`. Whatever `says` is for people, in the home's language.

export type Scalar = string | number | boolean;

/** From a stored value to one in people's terms, or back. */
export interface Coding {
  /** Texts are compared folded. Without a curve, a value that is not listed gives `otherwise`. */
  table?: [from: Scalar, to: Scalar][];
  otherwise?: Scalar;
  /** Straight lines between these points, and level beyond them. */
  curve?: [from: number, to: number][];
  digits?: number;
  /** These make a flag of a number. */
  above?: number;
  atMost?: number;
}

export interface Input {
  read: string;
  as?: Coding;
  /** The state's quality takes the place of its value. */
  quality?: true;
  /** On the way back: what switches it. Told to go off, it counts as off while its reports lag behind. */
  switchedBy?: Input;
}

/** One value. Of several inputs, any that is true makes it true. */
export interface Source {
  name: string;
  inputs: Input[];
  offset?: number;
  unit?: string;
  words?: [value: Scalar, word: string][];
}

export interface Test {
  equals?: Scalar | Source;
  notEquals?: Scalar | Source;
  above?: number | Source;
  below?: number | Source;
}

export interface Probe {
  source: Source;
  test: Test;
}

export type SunEvent = 'sunrise' | 'sunset';
/** Seconds since midnight, or a time by the sun. */
export type TimeOfDay = number | { sun: SunEvent; offsetMs: number };

export interface Days {
  /** 0 is Sunday. */
  weekdays?: number[];
  /** -1 is the last. */
  monthDays?: number[];
}

export interface Period extends Days {
  after?: TimeOfDay;
  before?: TimeOfDay;
  spansMidnight?: true;
  /** The first and the last day, as MMDD for every year or as YYYYMMDD. */
  dates?: [number, number];
  /** The sun shines on a wall that faces this way, in degrees from north. */
  sunOn?: number;
}

/** One for each room or device that can trigger the rule, by its id. */
export type Cases<T> = [roomOrDevice: string, T][];

export type Check = { says?: string } & (
  | { is: 'value'; probes: Probe[]; all?: true; unchangedMs?: number }
  | ({ is: 'time' } & Period)
  | { is: 'newer'; source: Source; than: Source }
  | { is: 'any' | 'all' | 'none'; of: Check[] }
  | { is: 'case'; cases: Cases<Check> }
);

/** The device, or else the state, that has triggered a run. */
export interface Origin {
  device: string;
  name: string;
  room?: string;
  roomName?: string;
}

export interface Watch extends Probe {
  origin: Origin;
  /** It reports each press with the same value. */
  repeats?: true;
}

export interface Key extends Watch {
  /** Each event is a press; the first of a `burst` is; or it must come `once` or `twice` in a row, or be `held`. */
  counts: 'each' | 'burst' | 'once' | 'twice' | 'held';
  /** An event is a change of this number, where the adapter does not report the same text twice. */
  counter?: Input;
  takesCommands?: true;
}

export interface Timetable extends Days {
  at?: TimeOfDay;
  everySeconds?: number;
  randomMs?: number;
  seed?: number;
}

/** `key` stays the same as long as the trigger does, and so finds its hold again after an edit. */
export type Trigger = { says: string; key: string } & Days &
  (
    | { on: 'value'; watches: Watch[]; holdMs?: number; hysteresis?: number }
    | { on: 'silence'; watches: Watch[]; holdMs: number }
    | { on: 'press'; watches: Key[] }
    | ({ on: 'time' } & Timetable)
  );

export interface Command {
  write: string;
  value: Scalar | null;
  ack?: true;
  /** With `for`: the device, or else the state, that is to go back. */
  thing?: string;
  /** A person has approved it for its time, so it is not made up for later. */
  onTime?: true;
  /** Of a remembered value: it is put back only once the rule has written one of these states. */
  ifChanged?: string[];
}

export interface Write extends Partial<Command> {
  write: string;
  when?: Check;
  /** In place of `value`. With `step` it is taken from here, kept within `range`, and then coded. */
  from?: Source;
  /** Stands for `from` while that has no value. */
  orElse?: Scalar;
  step?: number;
  range?: [number | null, number | null];
  as?: Coding;
}

/** The writes that bring one device back to how it is at the moment. */
export interface Snapshot {
  device: string;
  name: string;
  writes: Write[];
  /** Of a device that the rule leaves on. If somebody switches it off meanwhile, it does not go back on. */
  isOff?: Check;
}

/** One way to one recipient. */
export interface Delivery {
  adapter: 'email' | 'telegram' | 'ntfy' | 'pushover' | 'signal-cmb' | 'whatsapp-cmb' | 'sayit' | 'alexa2';
  instance: string;
  /** What people call the recipient. */
  name: string;
  address?: string;
  /** The state that takes the text, for an adapter that takes no messages. */
  write?: string;
}

export type TextPart =
  | string
  | { show: 'device' | 'room' | 'value' | 'time' | 'date' }
  | { source: Source }
  /** The names of those that meet their test. */
  | { list: Probe[] };

/** `things` are the devices, or else the states, that it sets. */
export type Step = { says?: string; things?: string[] } & (
  | { do: 'set'; writes: Write[]; forMs?: number; back?: Snapshot[] }
  | { do: 'notify'; text: TextPart[]; title?: TextPart[]; to: Delivery[] }
  | { do: 'wait'; ms: number; randomMs?: number; until?: Check; onMet?: Step[]; onTimeout?: Step[] }
  | { do: 'if'; check: Check; yes: Step[]; no: Step[] }
  | { do: 'repeat'; steps: Step[]; times: number; everyMs: number; until?: Check }
  | { do: 'remember'; snapshots: Snapshot[] }
  | { do: 'restore'; devices?: string[] }
  | { do: 'case'; cases: Cases<Step[]> }
);

/** The devices that a room, type or plural stood for when the rule was saved. */
export interface Group {
  part: string;
  devices: { id: string; name: string }[];
}

export interface Program {
  triggers: Trigger[];
  conditions: Check[];
  actions: Step[];
  /** Each room, or each device, that triggers the rule has a run of its own. */
  runsPer?: 'room' | 'device';
  ignoresWhileBusy?: true;
  cooldownMs?: number;
  pausedUntil?: number;
  language: string;
  place?: [latitude: number, longitude: number];
  /** The instances that must be up before a wait goes on after a restart. */
  needs: string[];
  groups: Group[];
  limits: { runsPerMinute: number; messagesPerHour: number; runsKept: number; lateMs: number; startMs: number };
  /** Tells this rule from a deleted one of the same name. */
  generation: number;
  /** Changes with the actions. */
  edition: string;
}
