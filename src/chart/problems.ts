import type { FailedSeries } from '../history/history.js';
import { element } from './element.js';
import { type Named, namesOf } from './names.js';
import type { Wording } from './wording.js';

export type Problem = Partial<FailedSeries> & { data?: { series?: FailedSeries[] } };

/** What was not found has only the words by which it was asked for. */
export const namedOf = ({ id = '', name = id, device, room, measured }: Problem): Named => ({
  id,
  name,
  device,
  room,
  measured,
});

/** A failure's message and hint are for the model. People get a sentence for its code. */
export function problemSection(title: string, { code }: Problem, wording: Wording): HTMLElement {
  const sentence = wording.sayIfAny(`chart.failure.${code}`) ?? wording.say('chart.failure.other');
  const message = Object.assign(element('p', 'error', sentence), { role: 'alert' });
  return element('section', '', title !== '' && element('h2', '', title), message);
}

export function showFailure(root: HTMLElement, failure: Problem, wording: Wording): void {
  const problems = failure.data?.series ?? [failure];
  const names = namesOf(problems.map(namedOf));
  root.replaceChildren(
    element('h1', '', wording.say('chart.failure.title')),
    ...problems.map((problem, index) => problemSection(names[index]!, problem, wording)),
  );
}
