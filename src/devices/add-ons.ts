import { Injectable } from '@nestjs/common';
import { StatesDb } from '../iobroker/states-db.js';
import type { Candidate } from './model/alias-devices.js';
import type { Device } from './model/device.js';

const RECHECK_MS = 10_000;

/** Some adapters create the states of every sensor that could be plugged in. One counts once it has reported. */
@Injectable()
export class AddOns {
  private readonly reported = new Set<string>();
  private last?: { candidates: readonly Candidate[]; at: number };

  constructor(private readonly states: StatesDb) {}

  async presentAmong(candidates: readonly Candidate[]): Promise<(device: Device) => boolean> {
    if (this.last?.candidates !== candidates || Date.now() - this.last.at > RECHECK_MS) {
      const silent = candidates.flatMap(({ device }) => (this.isPresent(device) ? [] : [device.main.id]));
      const values = silent.length > 0 ? await this.states.getMany(silent) : [];
      for (const [id, { val }] of values) if (val !== null) this.reported.add(id);
      this.last = { candidates, at: Date.now() };
    }
    return (device) => this.isPresent(device);
  }

  private isPresent({ isAddOn, main }: Device): boolean {
    return !isAddOn || this.reported.has(main.id);
  }
}
