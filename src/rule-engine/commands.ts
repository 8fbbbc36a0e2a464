import type { Run, Saved } from './memory.js';
import type { Command, Origin, Probe, Snapshot, TextPart, Write } from './program.js';
import type { Senses } from './triggers.js';
import type { Known } from './values.js';

export interface Commands {
  /** What these writes come to at this moment, and the names of the values that were lacking for any. */
  resolve(writes: Write[], origin?: Origin): { commands: Command[]; lacking: string[] };
  save(snapshot: Snapshot): Saved;
  textOf(parts: TextPart[], run: Run): string;
}

export function createCommands(language: string, { world, values, conditions }: Senses): Commands {
  const PENDING_MS = 10_000;
  const lastSteps = new Map<string, { value: number; at: number }>();

  // A second step starts where the first is going, as long as the device has not answered.
  const baseOf = ({ write, from }: Write): Known => {
    const last = lastSteps.get(write);
    const reportedAt = world.states.get(from!.inputs[0]!.read)?.ts ?? 0;
    return last && world.now() - last.at < PENDING_MS && reportedAt < last.at ? last.value : values.of(from!);
  };

  const valueOf = (write: Write): Known => {
    const { from, step, range } = write;
    if (!from) return write.value;
    const reported = step ? baseOf(write) : values.of(from);
    const base = reported === null ? (write.orElse ?? null) : reported;
    if (typeof base !== 'number') return step ? null : values.convert(base, write.as);
    const sum = Number((base + (step ?? 0)).toPrecision(12));
    const value = Math.min(range?.[1] ?? Infinity, Math.max(range?.[0] ?? -Infinity, step ? sum : base));
    if (step) lastSteps.set(write.write, { value, at: world.now() });
    return values.convert(value, write.as);
  };

  const resolve: Commands['resolve'] = (writes, origin) => {
    const [commands, lacking]: [Command[], Set<string>] = [[], new Set()];
    for (const write of writes) {
      const applies = write.when ? conditions.judge(write.when, origin).holds : true;
      if (applies === undefined) lacking.add(write.when!.says ?? write.write);
      if (!applies) continue;
      const { ack, thing, onTime, ifChanged } = write;
      const value = valueOf(write) ?? null;
      if (write.from && value === null) lacking.add(write.from.name);
      else commands.push({ write: write.write, value, ack, thing, onTime, ifChanged });
    }
    return { commands, lacking: [...lacking] };
  };

  const textOf: Commands['textOf'] = (parts, { origin, value }) => {
    const now = new Date(world.now());
    const facts: Record<Extract<TextPart, { show: string }>['show'], () => string | undefined> = {
      device: () => origin?.name,
      room: () => origin?.roomName,
      value: () => value,
      time: () => now.toTimeString().slice(0, 5),
      date: () => now.toLocaleDateString(language === 'en' ? 'en-GB' : language, { dateStyle: 'medium' }),
    };
    const named = ({ source }: Probe): string =>
      source.unit ? `${source.name} (${values.show(source)})` : source.name;
    const texts = parts.map((part) => {
      if (typeof part === 'string') return part;
      if ('show' in part) return facts[part.show]() ?? '–';
      if ('source' in part) return values.show(part.source);
      const meeting = part.list.filter(({ source, test }) => values.meets(values.of(source, true), test));
      return [...new Set(meeting.map(named))].join(', ') || '–';
    });
    // A value comes with its unit, which the text may name again.
    const withoutUnit = (text: string, index: number): string => {
      const unit = typeof parts[index - 1] === 'object' && /\d (\S+)$/.exec(texts[index - 1]!)?.[1];
      const rest = unit && text.trimStart().startsWith(unit) ? text.trimStart().slice(unit.length) : text;
      return /^\p{L}/u.test(rest) ? text : rest;
    };
    return texts.map(withoutUnit).join('');
  };

  return {
    resolve,
    save: ({ device, name, writes }) => ({ device, name, commands: resolve(writes).commands }),
    textOf,
  };
}
