/** What a catalog says about one model. Nothing in it may come from this server's code. */
export interface Model {
  name: string;
  /** The objects that the adapter creates for it, with the ids that it gives them. */
  objects: StoredObject[];
  /** Acknowledged values that hold unless a command or reading says otherwise. */
  states?: Values;
  things: Thing[];
}

export interface StoredObject {
  _id: string;
  type: string;
  common: Record<string, unknown>;
  native?: Record<string, unknown>;
}

export type Values = Record<string, ioBroker.StateValue>;
export type Write = [id: string, value: ioBroker.StateValue];

/** One output or sensor of a model: a two-way switch has two. */
export interface Thing {
  /** Its row in the report, such as `lock` or `cover`. */
  kind: string;
  /** The device types that are right for it. Empty for something that must be no switchable device. */
  types: string[];
  /** Where `types` is empty: what else it must not be. */
  wrongTypes?: string[];
  /** Its own states. The device that works with any of them stands for it. */
  stateIds: string[];
  commands?: Command[];
  readings?: Reading[];
  /** Writes that unlock, open or disarm it. Each must need approval, whichever tool sends it. */
  openings?: Write[];
}

export interface Command {
  /** As `control_device` takes it. */
  set: Record<string, string | number | boolean>;
  /** The values just before. */
  given?: Values;
  /** Whether these writes make the device do it, and nothing else. */
  isDoneBy: (writes: Write[]) => boolean;
  /** It unlocks, opens or disarms, and so must need approval. */
  opens?: boolean;
}

export interface Reading {
  given: Values;
  /** Part of the `values` that `find_devices` must then report. */
  values: Record<string, string | number | boolean>;
}
