import { randomUUID } from 'node:crypto';
import type { Request, Response } from 'express';
import { hashOf } from '../../common/hash.js';
import { isRecord, type JsonRecord, textOf } from '../../common/json.js';
import type { Html } from '../html.js';
import { type Outcome, Refused } from './outcome.js';
import { hiddenFields } from './parts.js';
import { Result } from './result.js';

export interface Kept extends Outcome {
  isSeen?: true;
}

/** Where outcomes wait, for `LIMITS.formResultMs`. They can hold secrets. */
export interface Shelf {
  get(key: string): Promise<Kept | undefined>;
  put(key: string, kept: Kept): Promise<void>;
  /** One at a time for each key. */
  inTurn<T>(key: string, work: () => Promise<T>): Promise<T>;
}

/**
 * Belongs in a form that creates something: sent again, it gets the first answer. Every other form says which state
 * it wants for which thing, and so can be carried out again.
 */
export const onlyOnce = (): Html => hiddenFields({ once: randomUUID() });

/** A page's path and query, without the result that it shows. */
export function withoutResult(path: string): string {
  return path.replace(/([?&])result=[^&]*&?/, '$1').replace(/[?&]$/, '');
}

/** Answers every form with a redirect, so that neither a reload nor Back sends it again. */
export class Submissions {
  /** `browser` tells whose outcomes these are. */
  constructor(
    private readonly shelf: Shelf,
    private readonly browser: string,
  ) {}

  /** `back` is the path of the form's page, and `at` its place there. */
  async answer(
    response: Response,
    { back, at }: { back: string; at?: string },
    work: (form: JsonRecord) => Promise<Outcome>,
  ): Promise<void> {
    const { body, originalUrl } = response.req as Request<unknown, unknown, unknown>;
    const form = isRecord(body) ? body : {};
    const id = hashOf(JSON.stringify([originalUrl, form])).slice(0, 20);
    const key = this.keyOf(id);
    const { goTo = back } = await this.shelf.inTurn(key, async () => {
      const earlier = form.once ? await this.shelf.get(key) : undefined;
      const outcome = earlier && !earlier.typed ? earlier : await work(form).catch(refusalOf(form));
      await this.shelf.put(key, { at, ...outcome, isSeen: undefined });
      return outcome;
    });
    const path = withoutResult(goTo);
    response.redirect(303, `${path}${path.includes('?') ? '&' : '?'}result=${id}`);
  }

  /** A success is told once, because it may no longer be true after a reload. */
  async resultFor({ query }: Request): Promise<Result> {
    const key = this.keyOf(textOf(query.result));
    const kept = query.result ? await this.shelf.get(key) : undefined;
    if (!kept || kept.isSeen) return new Result();
    if (!kept.typed && !kept.stays) await this.shelf.put(key, { ...kept, isSeen: true });
    return new Result(kept);
  }

  private keyOf(id: string): string {
    return hashOf(`${this.browser} ${id}`);
  }
}

function refusalOf({ csrf: _csrf, ...typed }: JsonRecord): (error: unknown) => Outcome {
  return (error) => {
    if (!(error instanceof Refused)) throw error;
    return { tone: 'bad', text: error.message, problems: error.problems, typed };
  };
}
