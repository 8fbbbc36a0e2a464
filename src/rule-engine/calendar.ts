import type { Days, Period, Program, SunEvent, TimeOfDay, Timetable } from './program.js';
import type { World } from './world.js';

export interface Calendar {
  isDay(days: Days, at: number): boolean;
  holds(period: Period, at: number): boolean;
  /** The next moment at which a period may begin or end. */
  nextEdge(period: Period, at: number): number;
  /** The first moment after this one. */
  next(timetable: Timetable, after: number): number;
  /** From 0 to 1. It is the same after a restart, and in a replay. */
  chance(seed: number, at: number): number;
}

export function createCalendar(place: Program['place'], sun: World['sun']): Calendar {
  const HOUR_MS = 3_600_000;
  const sunTimes = new Map<number, Record<SunEvent, Date>>();

  const onDay = (at: number, daysLater: number, seconds: number): number => {
    const date = new Date(at);
    return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater, 0, 0, seconds).getTime();
  };
  const secondsOf = (at: number): number => {
    const date = new Date(at);
    return date.getHours() * 3600 + date.getMinutes() * 60 + date.getSeconds();
  };

  // Not a number on a day when the sun does not rise or set.
  const momentOf = (time: TimeOfDay, at: number, daysLater: number = 0): number => {
    if (typeof time === 'number') return onDay(at, daysLater, time);
    const noon = onDay(at, daysLater, 12 * 3600);
    if (sunTimes.size > 30) sunTimes.clear();
    if (!sunTimes.has(noon)) sunTimes.set(noon, sun!.getTimes(new Date(noon), ...place!));
    return sunTimes.get(noon)![time.sun].getTime() + time.offsetMs;
  };

  const isDay: Calendar['isDay'] = ({ weekdays, monthDays }, at) => {
    const date = new Date(at);
    const isMeant = (day: number): boolean =>
      day === date.getDate() || (day === -1 && new Date(onDay(at, 1, 0)).getDate() === 1);
    return (weekdays?.includes(date.getDay()) ?? true) && (monthDays?.some(isMeant) ?? true);
  };

  const isInDates = ([first, last]: [number, number], at: number): boolean => {
    const date = new Date(at);
    const day = (first > 9999 ? date.getFullYear() * 10_000 : 0) + (date.getMonth() + 1) * 100 + date.getDate();
    return first <= last ? day >= first && day <= last : day >= first || day <= last;
  };

  // At least 5° high, and at most 75° to one side.
  const shinesOn = (facing: number, at: number): boolean => {
    const { azimuth, altitude } = sun!.getPosition(new Date(at), ...place!);
    const radians = Math.PI / 180;
    return altitude > 5 * radians && Math.cos(azimuth - (facing - 180) * radians) > Math.cos(75 * radians);
  };

  const holds: Calendar['holds'] = (period, at) => {
    const { after, before, spansMidnight, dates, sunOn } = period;
    const since = (time: TimeOfDay): number =>
      typeof time === 'number' ? secondsOf(at) - time : at - momentOf(time, at);
    const [hasBegun, goesOn] = [after === undefined || since(after) >= 0, before === undefined || since(before) < 0];
    return (
      (spansMidnight ? hasBegun || goesOn : hasBegun && goesOn) &&
      isDay(period, at) &&
      (!dates || isInDates(dates, at)) &&
      (sunOn === undefined || shinesOn(sunOn, at))
    );
  };

  const nextEdge: Calendar['nextEdge'] = ({ after, before, sunOn }, at) => {
    const edges = [after, before].flatMap((time) => (time === undefined ? [] : momentOf(time, at)));
    return Math.min(
      onDay(at, 1, 0),
      sunOn === undefined ? Infinity : at + 60_000,
      ...edges.filter((edge) => edge > at),
    );
  };

  const chance: Calendar['chance'] = (seed, at) => {
    let bits = seed ^ Math.floor(at / 1000);
    for (let round = 0; round < 3; round++) bits = Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
    return (bits >>> 0) / 2 ** 32;
  };

  const next: Calendar['next'] = (timetable, after) => {
    const { at, everySeconds: every, randomMs = 0, seed = 0 } = timetable;
    const slotAfter = (slot: number): number => {
      const [passed, whole] = [secondsOf(slot) % every!, slot - (slot % 1000)];
      // Up to an hour the rhythm is even. Beyond it, it keeps to the clock on the day that this changes.
      return every! <= 3600 ? whole + (every! - passed) * 1000 : onDay(slot, 0, secondsOf(slot) - passed + every!);
    };
    let slot = after - randomMs;
    for (let day = -2; day < 800; day++) {
      slot = every ? slotAfter(slot) : momentOf(at!, after, day);
      if (!isDay(timetable, every ? slot : onDay(after, day, 12 * 3600))) {
        slot = onDay(slot, 1, 0) - 1000;
        continue;
      }
      const moment = slot + Math.floor(chance(seed, slot) * randomMs);
      if (moment > after) return moment;
    }
    return after + 24 * 800 * HOUR_MS;
  };

  return { isDay, holds, nextEdge, next, chance };
}
