import type { Entry } from '../catalog/entry.js';
import { memoized } from '../common/memoized.js';
import type { TimeSlicer } from '../common/time-slicer.js';
import type { Candidate } from '../devices/model/alias-devices.js';
import type { Device } from '../devices/model/device.js';
import { linksIn, pointsOf } from '../devices/slots/slot.js';
import type { ObjectIndex } from './object-index.js';
import { textOfSlot, textOfType } from './thesaurus.js';

/** What an object is to its device, in rising order of how often people mean it. */
export const PART = { none: 0, value: 1, main: 2, whole: 3 } as const;

interface MarkedDevice {
  namedBy: Entry;
  name: number;
  type: number;
  /** The rows of its rooms and functions. */
  groups: number[];
}

/** What the home model knows about the rows of an index, as many adapters give their states no role and no name. */
export class DeviceMarks {
  readonly devices: MarkedDevice[] = [];
  /** By row: the place in `devices` plus one, the `PART`, and the text for its slot. */
  readonly owners: Uint32Array;
  readonly parts: Uint8Array;
  readonly slots: Uint32Array;
  private readonly texts = new Map<string, number>();

  private constructor(
    private readonly index: ObjectIndex,
    private readonly candidates: readonly Candidate[],
  ) {
    this.owners = new Uint32Array(index.size);
    this.parts = new Uint8Array(index.size);
    this.slots = new Uint32Array(index.size);
  }

  static async of(index: ObjectIndex, candidates: readonly Candidate[], slicer: TimeSlicer): Promise<DeviceMarks> {
    const marks = new DeviceMarks(index, candidates);
    await slicer.map(candidates, ({ device, behind }) => {
      for (const real of behind) marks.add(real, PART.value);
      // An add-on's states exist whether or not a sensor is plugged in.
      if (!device.isAddOn) marks.add(device, PART.whole);
    });
    return marks;
  }

  covers(candidates: readonly Candidate[]): boolean {
    return candidates === this.candidates && this.parts.length === this.index.size;
  }

  private add(device: Device, highest: number): void {
    const { index } = this;
    const { namedBy, main, type } = device;
    const owner = this.devices.push({
      namedBy,
      name: index.lexicon.numberOf(device.nameText),
      type: memoized(this.texts, `type ${type}`, () => index.lexicon.numberOf(textOfType(type))),
      groups: [...device.rooms, ...device.functions].map((id) => index.rowOf(id)),
    });
    const mark = (id: string, part: number): number => {
      const row = index.rowOf(id);
      if (part >= this.parts[row]!) [this.owners[row], this.parts[row]] = [owner, Math.min(part, highest)];
      return row;
    };
    for (const [slot, link] of linksIn(device.slots)) {
      const text = memoized(this.texts, slot, () => index.lexicon.numberOf(textOfSlot(slot)));
      for (const { entry } of pointsOf(link)) this.slots[mark(entry.id, PART.value)] ||= text;
    }
    mark(main.id, PART.main);
    mark(device.id, PART.whole);
  }
}
