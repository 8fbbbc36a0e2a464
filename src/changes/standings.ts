import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { targetOf } from '../catalog/values/alias.js';
import { attempt, Failure } from '../common/failure.js';
import { Settings } from '../settings/settings.js';
import type { Effect } from './effect.js';
import { Foresight } from './foresight.js';
import { Judge } from './judge.js';

export type Standing = 'free' | 'guarded' | 'readOnly';

/** How the gate would meet a command to a state, whatever its value. */
@Injectable()
export class Standings {
  constructor(
    private readonly catalog: Catalog,
    private readonly foresight: Foresight,
    private readonly judge: Judge,
    private readonly settings: Settings,
  ) {}

  async for(caller: Caller): Promise<(state: Entry) => Standing> {
    const protection = await this.foresight.protection();
    return (state) => {
      const written = attempt(() => {
        const states = [...new Set([state, targetOf(this.catalog, state, 'write')])];
        const effects = states.map((own): Effect => ({ kind: 'write', state: own, value: undefined, degree: 'made' }));
        this.judge.checkRights(caller, effects);
        this.judge.checkGrants(caller, effects);
        return states;
      });
      // An alias that leads nowhere is offline, which is no rule of the owner's.
      if (written instanceof Failure) return written.code === 'broken_alias' ? 'free' : 'readOnly';
      return this.settings.guarding && written.some((own) => protection.isGuarded(own)) ? 'guarded' : 'free';
    };
  }
}
