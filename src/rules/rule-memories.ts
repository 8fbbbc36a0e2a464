import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Policy } from '../access/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { jsonOrUndefined, textOf } from '../common/json.js';
import { StatesDb } from '../iobroker/states-db.js';
import type { Memory } from '../rule-engine/memory.js';
import { idsRead } from '../rule-engine/values.js';
import { type Script, stateIdOf } from './script.js';

/** Reads what the scripts of rules keep of their waits and runs. */
@Injectable()
export class RuleMemories {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly policy: Policy,
    private readonly states: StatesDb,
  ) {}

  /** With no rights applied. Undefined before its first start. */
  async of(script: Script): Promise<Memory | undefined> {
    const memory = await this.stored(script);
    return memory?.generation === script.program?.generation ? memory : undefined;
  }

  /** It holds values of the states that the rule reads, so it is for one who may read them all. */
  async shownTo(caller: Caller, script: Script): Promise<Memory | undefined> {
    const mayRead = (id: string): boolean =>
      !this.catalog.get(id) || this.access.canReadState(caller, this.catalog.get(id)!);
    return script.program && idsRead(script.program).every(mayRead)
      ? this.policy.scrub(await this.of(script))
      : undefined;
  }

  /** A new rule must not go on with what a deleted one of the same name has left. */
  async generationFor(script: Pick<Script, 'id' | 'engine' | 'program'>): Promise<number> {
    return script.program?.generation ?? ((await this.stored(script))?.generation ?? 0) + 1;
  }

  private async stored(script: Pick<Script, 'id' | 'engine'>): Promise<Memory | undefined> {
    const memoryId = stateIdOf(script, 'ruleMemory');
    const text = textOf((await this.states.getMany([memoryId])).get(memoryId)?.val);
    return text.startsWith('{"format":1,') ? (jsonOrUndefined(text) as Memory | undefined) : undefined;
  }
}
