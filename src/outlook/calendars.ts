import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import type { Caller } from '../access/caller.js';
import type { Gaps } from '../common/gaps.js';
import { instanceOf } from '../common/ids.js';
import { isRecord, type JsonRecord, textOf } from '../common/json.js';
import { outsideText } from '../common/outside-text.js';
import type { Range } from '../common/range.js';
import { fold } from '../common/text.js';
import { DAY_MS, localTime } from '../common/time.js';
import { TimeSlicer } from '../common/time-slicer.js';
import { AdapterStates } from '../states/adapter-states.js';
import { dayOf, momentOf, rowsIn } from './days.js';

const MOST_EVENTS = 50;
const MOST_ROWS = 5000;
const MOST_BINS = 10;
const STALE_MS = 2 * DAY_MS;
const PRIVATE = 'Private';
const WASTE =
  /(?:\b|rest|bio|haus|sperr|sonder|papier)mull(?!er)|abfall|abfuhr|tonnen?\b|gelbe[rn]? sa[ck]|altpapier|^papier$|wertstoff|grun(?:schnitt|gut)|^bins?$|\bbins? (?:day|collection|out)|\b(?:green|brown|black|blue|gr[ae]y|yellow) bin|\b(?:trash|garbage|rubbish|recycling|waste|refuse)\b/;

interface Event extends Range {
  title: string;
  isAllDay: boolean;
  calendar?: string;
  location?: string;
  isBin?: boolean;
}

interface EventView {
  title: string;
  /** Dates for whole days, and then `to` is the last of them. */
  from: string;
  to?: string;
  weekday: string;
  allDay?: true;
  calendar?: string;
  location?: string;
}

export interface CalendarView {
  events?: EventView[];
  moreEvents?: number;
  /** The next collection of each kind, however far ahead. */
  bins?: { name: string; date: string; weekday: string; inDays: number }[];
}

const midnight = (ms: number): DateTime => DateTime.fromMillis(ms).startOf('day');
const wholeDay = (ms: number): Range & { isAllDay: true } => ({
  from: +midnight(ms),
  to: +midnight(ms).plus({ days: 1 }),
  isAllDay: true,
});
/** A text with a language comes as `{params, val}`. */
const lineOf = (text: unknown): string | undefined => outsideText(isRecord(text) ? text.val : text);

type Draft = Omit<Event, 'title'> & { title?: string };
type Reader = (row: JsonRecord, start: number) => Draft;

/** The adapter, its list, the field with the start, and the rest. Descriptions are left out: nobody asks for them. */
const SOURCES: [adapter: string, path: RegExp, start: string, read: Reader][] = [
  [
    'ical',
    /^data\.table$/,
    '_date',
    (row, from): Draft => ({
      title: row._private ? PRIVATE : lineOf(row.event),
      from,
      to: Math.max(from + 1, momentOf(row._end) ?? from),
      isAllDay: row._allDay === true,
      calendar: lineOf(row._calName),
      location: row._private ? undefined : lineOf(row.location),
    }),
  ],
  [
    'webcal',
    /^events\.[^.]+\.data$/,
    'date',
    ({ summary, calendarName, startTime, endTime }, start): Draft => {
      const day = wholeDay(start);
      const at = (clock: unknown): number | undefined => momentOf(`${dayOf(start).date}T${textOf(clock)}`);
      const times = { from: at(startTime) ?? day.from, to: at(endTime) ?? day.to, isAllDay: !startTime && !endTime };
      return { title: lineOf(summary), calendar: lineOf(calendarName), ...times };
    },
  ],
  [
    'trashschedule',
    /^type\.json$/,
    'nextDate',
    (row, at): Draft => ({ title: lineOf(row.name), isBin: true, ...wholeDay(at) }),
  ],
  [
    'birthdays',
    /^summary\.json$/,
    '_nextBirthday',
    (row, at): Draft => ({ title: lineOf(row.name), calendar: 'Birthdays', ...wholeDay(at) }),
  ],
];

function present({ title, from, to, isAllDay, calendar, location }: Event): EventView {
  const { date, weekday } = dayOf(from);
  const [start, end] = isAllDay ? [date, dayOf(to - 1).date] : [localTime(from), localTime(to)];
  return {
    title,
    from: start,
    to: end === start ? undefined : end,
    weekday,
    allDay: isAllDay || undefined,
    calendar,
    location,
  };
}

/** trashschedule repeats what it reads from ical, and an event can pass several filters of webcal. */
function withoutRepeats(events: Event[]): Event[] {
  return [...Map.groupBy(events, ({ from, title }) => `${from} ${title}`).values()].flatMap((same) => {
    const own = same.filter(({ isBin }) => !isBin);
    if (own[0]?.title === PRIVATE) return own;
    return [...Map.groupBy(own.length > 0 ? own : same, ({ calendar }) => calendar).values()].map(([first]) => first!);
  });
}

function binsAmong(events: Event[]): NonNullable<CalendarView['bins']> {
  const today = midnight(Date.now());
  const coming = events.filter(({ from }) => from >= +today);
  const listed = coming.filter(({ isBin }) => isBin);
  const bins =
    listed.length > 0
      ? listed
      : coming.filter(({ title, calendar = '' }) => [title, calendar].some((text) => WASTE.test(fold(text))));
  return [...Map.groupBy(bins, ({ title }) => title)].slice(0, MOST_BINS).map(([name, [next]]) => ({
    name,
    ...dayOf(next!.from),
    inDays: Math.round(midnight(next!.from).diff(today, 'days').days),
  }));
}

@Injectable()
export class Calendars {
  constructor(private readonly states: AdapterStates) {}

  async of(caller: Caller, range: Range, gaps: Gaps): Promise<CalendarView> {
    const all = await this.read(caller, gaps);
    if (!all) {
      gaps.add('Calendar', 'No calendar adapter has reported. The owner can install ical, webcal or trashschedule.');
      return {};
    }
    const bins = binsAmong(all);
    const inRange = all.filter(({ from, to }) => from < range.to && to > range.from);
    const events = withoutRepeats(inRange);
    if (range.to > Date.now() + 7 * DAY_MS)
      gaps.add('Calendar', 'The adapters look only as many days ahead as they are set to, 7 to 10 by default.');
    return {
      events: events.slice(0, MOST_EVENTS).map(present),
      moreEvents: events.length > MOST_EVENTS ? events.length - MOST_EVENTS : undefined,
      bins: bins.length > 0 ? bins : undefined,
    };
  }

  /** In order of their start. Undefined without any calendar. */
  private async read(caller: Caller, gaps: Gaps): Promise<Event[] | undefined> {
    const slicer = new TimeSlicer();
    const lists: Event[][] = [];
    for (const [adapter, path, startField, read] of SOURCES) {
      for (const { entry, val, ts } of await this.states.at(caller, adapter, path)) {
        const rows = rowsIn(val);
        if (!rows) gaps.add('Calendar', `${entry.id} holds no list of events.`);
        else if (rows.length > MOST_ROWS)
          gaps.add('Calendar', `Only the first ${MOST_ROWS} events of ${entry.id} were read.`);
        else if (adapter === 'ical' && Date.now() - ts > STALE_MS)
          gaps.add('Calendar', `${instanceOf(entry.id)} was last updated ${localTime(ts)}, so events may be missing.`);
        const events = await slicer.map(rows?.slice(0, MOST_ROWS) ?? [], (row): Event[] => {
          const start = momentOf(row[startField]);
          const event = start === undefined ? undefined : read(row, start);
          return event ? [{ ...event, title: event.title ?? 'Untitled' }] : [];
        });
        lists.push(events.flat());
      }
    }
    return lists.length > 0 ? lists.flat().sort((a, b) => a.from - b.from) : undefined;
  }
}
