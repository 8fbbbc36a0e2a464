import { DateTime } from 'luxon';
import { TIME_ZONE } from '../scratch/configuration.js';
import { Device } from './device.js';
import { cloudiness, type Moment, momentAt, priceAt, season, TARIFF_HOME } from './energy.js';
import { type Point, reading } from './points.js';

const FORECAST_DAYS = 5;

const momentOf = (time: DateTime): Moment => momentAt(+time, time.offset);

function forecast(day: DateTime, number: number): Record<string, Point> {
  const [clouds, mean] = [cloudiness(momentOf(day)), 9.5 + 8.5 * season(momentOf(day))];
  const role = (kind: string): string => `${kind}.forecast.${number}`;
  return {
    date: reading(role('date'), +day.set({ hour: 12 })),
    state: reading(role('weather.state'), clouds > 0.66 ? 'Leichter Regen' : clouds > 0.33 ? 'Bewölkt' : 'Sonnig'),
    temperatureMin: reading(role('value.temperature.min'), Math.round(mean - 5 + 2 * clouds), { unit: '°C' }),
    temperatureMax: reading(role('value.temperature.max'), Math.round(mean + 6 - 3 * clouds), { unit: '°C' }),
    precipitation: reading(role('weather.precipitation'), clouds > 0.66 ? Math.round(clouds * 60) / 10 : 0, {
      unit: 'mm',
    }),
  };
}

function weather(today: DateTime): Device {
  const days = Array.from({ length: FORECAST_DAYS }, (_, number) =>
    Object.entries(forecast(today.plus({ days: number }), number)).map(([key, point]) => [
      `day${number}.${key}`,
      point,
    ]),
  );
  return new Device('openweathermap.0.forecast', 'device', { name: { de: 'Wetter', en: 'Weather' } }).add(
    Object.fromEntries(days.flat()) as Record<string, Point>,
  );
}

function calendar(today: DateTime): Device {
  const event = (title: string, _calName: string, start: DateTime, hours?: number): object => ({
    event: title,
    _date: start.toUTC().toISO(),
    _end: start
      .plus(hours ? { hours } : { days: 1 })
      .toUTC()
      .toISO(),
    _allDay: !hours,
    _calName,
  });
  const events = [
    event('Chorprobe', 'Familie', today.set({ hour: 19, minute: 30 }), 2),
    event('Schornsteinfeger', 'Familie', today.plus({ days: 1 }).set({ hour: 9 }), 1),
    event('Biotonne', 'Abfall', today.plus({ days: 2 })),
    event('Restmüll', 'Abfall', today.plus({ days: 5 })),
  ];
  return new Device('ical.0.data', 'folder', { name: { de: 'Kalender', en: 'Calendar' } }).add({
    table: reading('list', JSON.stringify(events)),
  });
}

function tariff(today: DateTime): Device {
  const prices = (day: DateTime): Point => {
    const hours = Array.from({ length: 25 }, (_, hour) => day.plus({ hours: hour })).filter((time) =>
      time.hasSame(day, 'day'),
    );
    return reading(
      'text',
      JSON.stringify(hours.map((time) => ({ total: priceAt(momentOf(time)), startsAt: time.toISO() }))),
    );
  };
  return new Device(TARIFF_HOME, 'folder', { name: { de: 'Stromtarif', en: 'Electricity tariff' } }).add({
    'CurrentPrice.total': reading('value', priceAt(momentOf(DateTime.now().setZone(TIME_ZONE))), {
      name: { de: 'Strompreis', en: 'Electricity price' },
    }),
    'PricesToday.json': prices(today),
    'PricesTomorrow.json': prices(today.plus({ days: 1 })),
  });
}

/** As openweathermap, ical and tibberlink lay them out, for the days after the start. */
export function outlook(): Device[] {
  const today = DateTime.now().setZone(TIME_ZONE).startOf('day');
  return [weather(today), calendar(today), tariff(today)];
}
