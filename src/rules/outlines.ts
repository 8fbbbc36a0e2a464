import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, nameOf } from '../catalog/entry.js';
import { isRecord, type JsonRecord, numberOf, textOf, textsOf } from '../common/json.js';
import { abbreviate } from '../common/text.js';
import type { HomeView } from '../devices/home-view.js';
import { isLikeAnId } from '../references/ids-in-text.js';
import type { Reference } from '../references/reference.js';
import { References } from '../references/references.js';
import { deliveriesIn } from '../references/rule-references.js';
import { argumentsOf } from '../references/script-references.js';
import { idsRead } from '../rule-engine/values.js';
import { Phrases } from './planning/phrases.js';
import { programIn } from './rule-stamp.js';

const SHOWN = 8;
const TIMETABLES = /^(?:schedule|scheduleById|on)$/;

/** What starts an automation and what it touches. */
export interface Outline {
  triggers: { when: string; ids?: string[] }[];
  touches: { id: string; name: string }[];
  /** Set where it touches more than are listed. */
  touchesTotal?: number;
}

function timetableWords(argument: unknown, words: Phrases): string[] {
  const { astro, time, shift } = isRecord(argument) ? argument : ({} as JsonRecord);
  const schedule = isRecord(argument)
    ? textOf(astro ?? time) || ('hour' in argument ? JSON.stringify(argument) : '')
    : textOf(argument);
  if (!schedule || isLikeAnId(schedule) || !(isRecord(argument) || /\s|^\{/.test(schedule))) return [];
  return [
    words.say('rule.schedule', {
      schedule: abbreviate([schedule, shift ? `${numberOf(shift)} min` : ''].join(' ').trim(), 100),
    }),
  ];
}

/** Reads that from a rule's program, from a scene, or from as much as the source of another script shows. */
@Injectable()
export class Outlines {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly references: References,
  ) {}

  of(caller: Caller, view: HomeView, holder: Entry): Outline {
    const program = programIn(textOf(holder.extra.source));
    const references = this.references.in(holder);
    const named = (id: string): Outline['touches'][0] => {
      const [device, entry] = [view.owning(id), this.readGate.find(caller, id)];
      return device
        ? { id: device.id, name: view.nameOf(device) }
        : { id, name: entry ? nameOf(entry, view.language) : id };
    };
    const written = references.filter(({ use }) => use === 'writes' || use === 'sets').map(({ id }) => named(id));
    const called =
      holder.type !== 'script'
        ? []
        : program
          ? deliveriesIn(program).map(({ instance }) => instance)
          : textsOf(argumentsOf(holder, /^sendTo(?:Async)?$/));
    const touched = [
      ...new Map([...written, ...called.map((id) => ({ id, name: id }))].map((one) => [one.id, one])).values(),
    ];
    const triggers = program
      ? program.triggers.map((trigger) => ({
          when: trigger.says,
          ids: 'watches' in trigger ? idsRead(trigger).slice(0, SHOWN) : undefined,
        }))
      : this.triggersIn(holder, references, new Phrases(view.language), (id) => named(id).name);
    return {
      triggers: triggers.slice(0, SHOWN),
      touches: touched.slice(0, SHOWN),
      touchesTotal: touched.length > SHOWN ? touched.length : undefined,
    };
  }

  private triggersIn(
    holder: Entry,
    references: Reference[],
    words: Phrases,
    nameFor: (id: string) => string,
  ): Outline['triggers'] {
    const onStates = references
      .filter(({ use, firesOn, watch }) => watch ?? (use === 'trigger' && firesOn))
      .map(({ id, watch, firesOn }) => {
        const flags = [true, false].filter((flag) => firesOn?.(flag));
        const value =
          watch?.value ?? (flags.length === 1 && this.catalog.get(id)?.valueType === 'boolean' ? flags[0] : undefined);
        const test =
          typeof value === 'boolean'
            ? words.say(`rule.${value}`)
            : value === undefined
              ? undefined
              : words.value(value);
        return { when: words.say(test ? 'rule.is' : 'rule.changes', { subject: nameFor(id), test }), ids: [id] };
      });
    const sides = [holder.extra.sceneSides]
      .flat()
      .filter(isRecord)
      .filter(({ enabled }) => enabled !== false);
    const timetables =
      holder.type === 'script'
        ? argumentsOf(holder, TIMETABLES)
        : sides.flatMap(({ cron, astro }) => [cron, { astro }]);
    const all = [...onStates, ...timetables.flatMap((one) => timetableWords(one, words)).map((when) => ({ when }))];
    return [...new Map(all.map((trigger) => [JSON.stringify(trigger), trigger])).values()];
  }
}
