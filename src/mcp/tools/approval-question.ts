import { isRecord } from '../../common/json.js';
import { sayIn } from '../../i18n/wording.js';
import type { Approval } from '../../journal/approvals.js';

export interface Question {
  ticket: string;
  message: string;
  requestedSchema: {
    type: 'object';
    properties: Record<string, { type: 'boolean'; title: string }>;
    required: string[];
  };
}

/** How a protocol era reaches the person behind a client. */
export interface Person {
  /** Resolves to their answer, or to undefined where they cannot be asked. May throw to end the call with the question. */
  ask(question: Question): Promise<boolean | undefined>;
}

/** It has a field, because some clients accept an empty form without showing it. */
export function questionOf({ ticket, changes }: Approval, language: string): Question {
  const say = sayIn(language);
  const lines = changes.map((change) => `• ${say(change)}`);
  return {
    ticket,
    message: [say('approval.question'), ...lines].join('\n'),
    requestedSchema: {
      type: 'object',
      properties: { approve: { type: 'boolean', title: say('approval.yes') } },
      required: ['approve'],
    },
  };
}

/** Closing the form is no answer. */
export function answerIn(result: unknown): boolean | undefined {
  if (!isRecord(result) || (result.action !== 'accept' && result.action !== 'decline')) return undefined;
  return result.action === 'accept' && isRecord(result.content) && result.content.approve === true;
}
