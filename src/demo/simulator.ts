import { randomInt } from 'node:crypto';
import type { Device } from './home/device.js';
import * as energy from './home/energy.js';
import { localMoment } from './home/history.js';
import type { Home } from './home/home.js';
import type { Database } from './scratch/database.js';
import { writerOf } from './scratch/seed.js';

const DRIFT_INTERVAL_MS = 5000;
const WATT_MS_PER_KWH = 3_600_000_000;

/** No device stands behind these: they belong to the user or to an adapter that really runs. */
const NOT_SIMULATED = /^(0_userdata|javascript|scene)\./;

/** Plays the adapters of the home's devices. */
export class Simulator {
  private readonly reported = new Map<string, ioBroker.StateValue>();
  private readonly deviceOf = new Map<string, Device>();
  /** Fixed for each adapter, so that its answers keep the order of the commands. */
  private readonly latencies = new Map<string, number>();
  private readonly timers = new Set<NodeJS.Timeout>();
  private readonly stopListening: () => void;

  constructor(
    private readonly db: Database,
    private readonly home: Home,
  ) {
    for (const [id, { val = null }] of Object.entries(home.states)) {
      if (NOT_SIMULATED.test(id)) continue;
      this.reported.set(id, val);
      this.latencies.set(writerOf(id), randomInt(30, 80));
    }
    for (const device of home.devices) for (const id of Object.keys(device.states)) this.deviceOf.set(id, device);
    this.stopListening = db.onStateChange((id, state) => {
      if (!state || !this.reported.has(id)) return;
      if (state.ack) this.reported.set(id, state.val);
      else this.answerLater(id, state.val);
    });
  }

  startDrift(): void {
    this.timers.add(setInterval(() => this.drift(), DRIFT_INTERVAL_MS));
  }

  stop(): void {
    this.stopListening();
    for (const timer of this.timers) clearTimeout(timer);
  }

  private answerLater(id: string, value: ioBroker.StateValue): void {
    const timer = setTimeout(
      () => {
        this.timers.delete(timer);
        this.answer(id, value);
      },
      this.latencies.get(writerOf(id)),
    );
    this.timers.add(timer);
  }

  private answer(id: string, value: ioBroker.StateValue): void {
    const device = this.deviceOf.get(id);
    if (device?.isOffline) return;
    const reaction = device?.reactions.get(id);
    if (device && reaction) {
      const effects = reaction(value, (path) => this.reported.get(device.idOf(path)) ?? null);
      for (const [path, effect] of Object.entries(effects)) {
        if (device.idOf(path) !== id || device.unacknowledged.has(id)) this.report(device.idOf(path), effect);
      }
    }
    // Last, so that whoever waits for the acknowledgement finds its effects in place.
    if (!device?.unacknowledged.has(id)) this.report(id, value);
  }

  private drift(): void {
    for (const [id, range] of this.home.devices.flatMap((device) => Object.entries(device.drifts))) {
      const present = Number(this.reported.get(id));
      const goal = Number(this.home.states[id]?.val) + range * (2 * Math.random() - 1);
      const next = Number((present + (goal - present) / 4).toFixed(1));
      if (next !== present) this.report(id, next);
    }
    this.runMeters();
  }

  private runMeters(): void {
    const now = localMoment(Date.now());
    const solar = energy.solarWatts(now);
    const grid = energy.baseWatts(now) + randomInt(120, 160) - solar;
    const counted = { [energy.IMPORT_ID]: grid, [energy.FEED_IN_ID]: -grid, [energy.YIELD_ID]: solar };
    for (const [id, watts] of Object.entries(counted).filter(([, flowing]) => flowing > 0))
      this.report(
        id,
        Number((Number(this.reported.get(id)) + (watts * DRIFT_INTERVAL_MS) / WATT_MS_PER_KWH).toFixed(4)),
      );
    const shown = {
      [energy.GRID_POWER_ID]: grid,
      [energy.SOLAR_POWER_ID]: solar,
      [energy.PRICE_ID]: energy.priceAt(now),
    };
    for (const [id, value] of Object.entries(shown)) if (value !== this.reported.get(id)) this.report(id, value);
  }

  private report(id: string, val: ioBroker.StateValue): void {
    this.reported.set(id, val);
    // While the controller is down a report is lost, as a real device's would be.
    this.db.setState(id, { val, ack: true, from: writerOf(id), user: 'system.user.admin' }).catch(() => {});
  }
}
