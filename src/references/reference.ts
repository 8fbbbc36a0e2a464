/** Undefined where objects do not tell which value it is. */
export type PossibleValue = ioBroker.StateValue | undefined;

export type Use = 'reads' | 'writes' | 'unclear' | 'sets' | 'copies' | 'trigger' | 'member' | 'disabled member';

/** One place in an alias, scene, script or enum that names an id. */
export interface Reference {
  id: string;
  use: Use;
  /** What is written there when the holder gets `input`. Absent where the holder only reads. */
  valuesFor?: (input: PossibleValue) => PossibleValue[];
  /** Those values only pose as the device's report. */
  isReport?: boolean;
  /** For a trigger or a rule's condition: the values that meet it, and what a scene then runs with. */
  firesOn?: (value: ioBroker.StateValue) => boolean;
  runsWith?: boolean;
  /** In a scene or rule: the place of the member that holds it, and whether that names it only through a room or function. */
  member?: number;
  isByEnum?: boolean;
  /** In a script written by hand: it subscribes to the state, perhaps for one value. */
  watch?: { value: PossibleValue };
  line?: number;
}
