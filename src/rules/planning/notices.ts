import { Injectable } from '@nestjs/common';
import { asFailure, Failure } from '../../common/failure.js';
import { abbreviate, fold } from '../../common/text.js';
import { wordList } from '../../devices/slots/flag.js';
import { Messages } from '../../messages/messages.js';
import type { Step, TextPart } from '../../rule-engine/program.js';
import { wrong } from '../../timers/times.js';
import type { RuleAction } from '../rule.js';
import type { Draft, Planned } from './draft.js';
import { measureNamed, usualMeasureOf } from './measures.js';
import { Subjects } from './subjects.js';

const FACTS: [string[], Extract<TextPart, { show: string }>['show'] | 'devices'][] = [
  [wordList('device, Gerät, name'), 'device'],
  [wordList('room, Raum, Zimmer'), 'room'],
  [wordList('value, Wert'), 'value'],
  [wordList('time, Zeit, Uhrzeit'), 'time'],
  [wordList('date, Datum'), 'date'],
  [wordList('devices, Geräte'), 'devices'],
];
const GAPS = '{device}, {room}, {value}, {devices}, {time}, {date}, {a name or id} and {a device:its measure}';

/** Plans `notify`: who gets it, and which values stand in its text. */
@Injectable()
export class Notices {
  constructor(
    private readonly messages: Messages,
    private readonly subjects: Subjects,
  ) {}

  async plan(draft: Draft, typed: RuleAction): Promise<Planned<RuleAction, Step>> {
    const { words } = draft;
    const to = await this.messages.deliveries(draft.caller, typed);
    const text = await this.partsOf(draft, typed.notify!);
    const title = typed.title === undefined ? undefined : await this.partsOf(draft, typed.title);
    const says = words.say('rule.notify', {
      to: words.names(to.map(({ name }) => name)),
      via: words.list([...new Set(to.map(({ instance }) => instance))]),
      text: abbreviate(typed.notify!, 200),
    });
    return [typed, { do: 'notify', says, text, title, to }];
  }

  private async partsOf(draft: Draft, text: string): Promise<TextPart[]> {
    const parts: TextPart[] = [];
    for (const [index, piece] of text.split(/(\{\{|\}\}|\{[^{}]+\})/).entries()) {
      if (index % 2 === 0 || piece.length === 2) parts.push(index % 2 === 0 ? piece : piece[0]!);
      else parts.push(await this.gap(draft, piece.slice(1, -1).trim()));
    }
    return parts.filter(Boolean);
  }

  private async gap(draft: Draft, typed: string): Promise<TextPart> {
    const show = FACTS.find(([words]) => words.includes(fold(typed)))?.[1];
    if (show === 'devices') {
      if (draft.lastGroup) return { list: draft.lastGroup };
      throw wrong(
        '{devices} lists those of a group that meet its comparison, and none comes before it.',
        'Add one as a trigger or condition.',
      );
    }
    if (show && show !== 'time' && show !== 'date' && draft.origins.length === 0)
      throw wrong(
        `{${typed}} belongs to the device that triggers the rule, and only times do.`,
        `A text takes ${GAPS}.`,
      );
    if (show) return { show };
    const [, target = '', field = ''] = /^(.+)[:.|]\s*([^:.|]+)$/.exec(typed) ?? [];
    const [device, another] = draft.view.sees(typed) ? [] : (draft.view.match(typed)?.devices ?? []);
    const isMeasure = !draft.view.sees(typed) && measureNamed(field);
    // A device's value is told in words, where its state's may be the wrong way round.
    const subject = isMeasure
      ? { target, measure: field }
      : device && !another && usualMeasureOf(device)
        ? { target: device.id }
        : { id: typed };
    try {
      const [, { source }] = await this.subjects.one(draft, subject, 'read');
      return { source };
    } catch (error) {
      const { code, message, details } = asFailure(error);
      throw new Failure(
        code,
        `{${abbreviate(typed, 100)}}: ${message}`,
        `A text takes ${GAPS}. Write {{ and }} for a brace.`,
        details,
      );
    }
  }
}
