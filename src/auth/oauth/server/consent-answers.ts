import { Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import { LIMITS } from '../../../common/limits.js';
import { Logins } from '../../login/logins.js';
import { consentPath } from '../consent-paths.js';
import { ProviderStorage } from './provider-storage.js';
import { Providers } from './providers.js';
import { Repeats } from './repeats.js';

interface Answer {
  /** The scopes that were allowed, or empty for a no. */
  choice: string;
  /** The client's address with the code or the error, once the provider has made it. */
  location?: string;
}

/**
 * Brings a person's answer to the client. The second click of a double click makes the browser drop whatever the first
 * had reached, so each step can be taken again, by the same browser and while a code lasts.
 */
@Injectable()
export class ConsentAnswers {
  constructor(
    private readonly providers: Providers,
    private readonly storage: ProviderStorage,
    private readonly repeats: Repeats,
    private readonly logins: Logins,
  ) {}

  /** `record` hands the choice to the provider, and is false if that no longer waits for one. */
  async give(response: Response, uid: string, choice: string, record: () => Promise<boolean>): Promise<void> {
    const key = this.keyOf(response, uid);
    const goesOn = await this.repeats.inTurn(uid, async () => {
      if (!(await record())) return (await this.repeats.recall<Answer>(key))?.choice === choice;
      await this.repeats.keep(key, { choice }, LIMITS.oauthCodeMs);
      return true;
    });
    response.redirect(
      303,
      goesOn ? `/oauth/authorize/${encodeURIComponent(uid)}` : consentPath(encodeURIComponent(uid)),
    );
  }

  async deliver(request: Request, response: Response, uid: string): Promise<void> {
    const key = this.keyOf(response, uid);
    await this.repeats.inTurn(uid, async () => {
      const answer = await this.repeats.recall<Answer>(key);
      if (answer?.location) {
        const code = new URL(answer.location).searchParams.get('code');
        const isAwaited = code === null || (await this.storage.sendAgain(code));
        return response.redirect(303, isAwaited ? answer.location : consentPath(encodeURIComponent(uid)));
      }
      await this.providers.forward(request, response, `/oauth/authorize/${encodeURIComponent(uid)}`, {
        beforeSending: async () => {
          const location = response.get('location') ?? '';
          if (answer && URL.canParse(location))
            await this.repeats.keep(key, { ...answer, location }, LIMITS.oauthCodeMs);
        },
      });
    });
  }

  async wasJustAllowed(response: Response, uid: string): Promise<boolean> {
    const { location = '' } = (await this.repeats.recall<Answer>(this.keyOf(response, uid))) ?? {};
    return URL.parse(location)?.searchParams.has('code') ?? false;
  }

  private keyOf(response: Response, uid: string): string {
    return `consent ${this.logins.browserKey(response.req, response)} ${uid}`;
  }
}
