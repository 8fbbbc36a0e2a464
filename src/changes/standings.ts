import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { targetOf } from '../catalog/values/alias.js';
import { attempt, Failure } from '../common/failure.js';
import { Settings } from '../settings/settings.js';
import { type Effect, effectsOf } from './effect.js';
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
      const made = attempt(() => {
        const written = [...new Set([state, targetOf(this.catalog, state, 'write')])];
        const effects = written.map((own): Effect => ({ kind: 'write', state: own, value: undefined, degree: 'made' }));
        this.judge.checkRights(caller, effects);
        this.judge.checkGrants(caller, effects);
        return effects;
      });
      // An alias that leads nowhere is offline, which is no rule of the owner's.
      if (made instanceof Failure) return made.code === 'broken_alias' ? 'free' : 'readOnly';
      const isGuarded = effectsOf(made, 'write').some((write) => protection.isGuarded(write.state));
      return this.settings.guarding && isGuarded ? 'guarded' : 'free';
    };
  }
}
