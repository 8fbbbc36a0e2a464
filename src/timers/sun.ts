import { createRequire } from 'node:module';
import { Injectable } from '@nestjs/common';
import { Failure } from '../common/failure.js';
import { type JsonRecord, numberOf } from '../common/json.js';
import { ObjectsDb } from '../iobroker/objects-db.js';
import type { Program } from '../rule-engine/program.js';
import type { SunCalc } from '../rule-engine/world.js';

export type Place = NonNullable<Program['place']>;

const load = createRequire(import.meta.url);

/** The library that the javascript adapter gives its scripts, so that times agree. */
export const sunCalc = (): SunCalc => load('suncalc2') as SunCalc;

function placeIn({ latitude, longitude }: JsonRecord): Place | undefined {
  const [north, east] = [latitude, longitude].map((degrees) =>
    numberOf(typeof degrees === 'string' ? degrees.replace(',', '.') : degrees),
  );
  return north !== undefined && east !== undefined && (north || east) ? [north, east] : undefined;
}

/** Where the home is, for times by the sun. */
@Injectable()
export class Sun {
  constructor(private readonly objects: ObjectsDb) {}

  /** The javascript adapter may have a place of its own, which its scripts go by. */
  async place(): Promise<Place> {
    const [system, scripts] = await Promise.all([
      this.objects.get('system.config'),
      this.objects.get('system.adapter.javascript.0'),
    ]);
    const own = scripts?.native?.useSystemGPS ? undefined : placeIn(scripts?.native ?? {});
    const place = own ?? placeIn({ ...system?.common });
    if (place) return place;
    throw new Failure(
      'unavailable',
      'ioBroker does not know where the home is, so the times of the sun are unknown.',
      "The owner can enter latitude and longitude in ioBroker admin's system settings.",
    );
  }
}
