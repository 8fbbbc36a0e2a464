import type { Place } from '../history/series-names.js';

export interface Named extends Place {
  id: string;
  name: string;
  /** The device's name is enough, unless it gives several series. */
  isMain?: boolean;
}

const wordsOf = (text: string): string => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, ' ')} `;

const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** An adapter's key as words: ACTUAL_TEMPERATURE becomes "Actual temperature". */
function readable(name: string): string {
  if (!/^(?:\w*_\w*|[A-Z]{5,}|[a-z]+(?:[A-Z][a-z]+)*)$/.test(name)) return name;
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])|_+/g, ' ')
    .replace(/[A-Z]{4,}/g, (word) => word.toLowerCase())
    .trim();
  return capitalized(words) || name;
}

/** Some adapters put the device's name before that of each state. */
function ownNameOf({ id, name, device }: Named): string {
  const key = id.slice(id.lastIndexOf('.') + 1);
  if (name.endsWith(`.${key}`)) return readable(key);
  return readable((name.startsWith(`${device} `) && name.slice(device!.length).trim()) || name);
}

/** What it shows of its device. */
export function measureOf(named: Named): string | undefined {
  return named.device === undefined ? undefined : (named.measured ?? capitalized(ownNameOf(named)));
}

/** Leaves out a part that the ones before it have said, such as the room in "Büro Heizung". */
function joined(parts: (string | undefined)[]): string {
  return parts.reduce<string>(
    (said, part) => (!part || wordsOf(said).includes(wordsOf(part)) ? said : said ? `${said} · ${part}` : part),
    '',
  );
}

/** The first part of an id in which it differs from every other. */
function markOf(id: string, others: string[]): string | undefined {
  const differs = (segment: string, index: number): boolean =>
    others.every((other) => other.split('.')[index] !== segment);
  return id.split('.').find(differs) ?? (others.includes(id) ? undefined : id);
}

/** By device, room and measure, and with more only where two would share a name. `said` is in the heading. */
export function namesOf(all: Named[], said?: string): string[] {
  const things = all.map((named) => joined([named.device ?? ownNameOf(named), named.room]) || named.name);
  const names = all.map((named, index) => {
    const measure = measureOf(named);
    const isEvident = named.isMain && things.indexOf(things[index]!) === things.lastIndexOf(things[index]!);
    return joined([things[index], isEvident || measure === said ? undefined : measure]) || named.name;
  });
  const tellApart = (addition: (named: Named, twins: Named[]) => string | undefined): void => {
    for (const indexes of Map.groupBy(all.keys(), (index) => names[index]).values()) {
      const twins = indexes.map((index) => all[index]!);
      const additions = twins.length > 1 ? twins.map((named) => addition(named, twins)) : [];
      if (new Set(additions).size < 2) continue;
      for (const [place, index] of indexes.entries()) if (additions[place]) names[index] += ` (${additions[place]})`;
    }
  };
  // Two states of one device, such as a command and its report.
  const branchOf = ({ id }: Named): string => id.slice(0, id.lastIndexOf('.'));
  tellApart((named, twins) =>
    twins.every((twin) => branchOf(twin) === branchOf(named)) ? ownNameOf(named) : undefined,
  );
  tellApart((named, twins) =>
    markOf(
      named.id,
      twins.filter((twin) => twin !== named).map(({ id }) => id),
    ),
  );
  tellApart((named) => String(all.indexOf(named) + 1));
  return names;
}
