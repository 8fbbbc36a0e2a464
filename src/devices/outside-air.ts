import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { numberOf } from '../common/json.js';
import { HOUR_MS } from '../common/time.js';
import { Stations } from '../weather/stations.js';
import { type Air, airOf, type Climate, climateFrom, climateOf } from './climate.js';
import type { HomeView } from './home-view.js';
import type { Device } from './model/device.js';
import { isOutdoors } from './names/places.js';
import { StatusReader } from './status/status-reader.js';

const FRESH_MS = 3 * HOUR_MS;
const OPEN_AIR = /aussen(?!wand|mauer|ecke)|\b(?:outdoors?|outside)\b/;
/** Has to do with the garden, and is not its air. */
const SHELTER = /gartenha|gewachsh|schuppen|hutte|zimmer|beet|boden|\b(?:greenhouse|shed|soil|room)\b/;

export type Outside = Omit<Climate, 'room'> & { measuredBy: string };

/** The air that would come in through a window: by the home's own sensor, or else by a weather adapter. */
@Injectable()
export class OutsideAir {
  constructor(
    private readonly statuses: StatusReader,
    private readonly stations: Stations,
  ) {}

  async of(caller: Caller, view: HomeView): Promise<[Outside, Air] | []> {
    const isOutside = ({ nameText, rooms }: Device): boolean =>
      (OPEN_AIR.test(nameText) ||
        (rooms.length > 0
          ? rooms.some((id) => view.rooms.isOutdoors(id))
          : isOutdoors(nameText) && !nameText.includes('aussen'))) &&
      !SHELTER.test(nameText + rooms.map((id) => view.rooms.textOf(id)).join(''));
    const sensors = view.devices.filter((device) => device.slots.humidity && isOutside(device));
    const own = (await this.statuses.read(caller, sensors))
      .filter(({ lastReport = 0 }) => Date.now() - lastReport < FRESH_MS)
      .map((status) => ({ ...climateOf(view, [status]), measuredBy: view.nameOf(status.device) }));
    return this.firstKnown(own) ?? this.firstKnown(await this.reported(caller)) ?? [];
  }

  private firstKnown(all: Outside[]): [Outside, Air] | undefined {
    for (const outside of all) {
      const air = airOf(outside.temperature, outside.unit, outside.humidity);
      if (air) return [outside, air];
    }
    return undefined;
  }

  private async reported(caller: Caller): Promise<Outside[]> {
    const stations = await this.stations.read(caller, ['now']);
    return stations
      .filter(({ updated }) => Date.now() - updated < FRESH_MS)
      .map(({ source, now }) => {
        const { temperature, humidity } = now.get(0) ?? {};
        const climate = climateFrom(numberOf(temperature?.val), temperature?.entry.unit, numberOf(humidity?.val));
        return { ...climate, measuredBy: source };
      });
  }
}
