import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { Change } from '../changes/change.js';
import { Automations } from './automations.js';
import { RuleMemories } from './rule-memories.js';
import { type Pending, pendingIn } from './run-views.js';
import { type Script, toScript } from './script.js';

const FATES = {
  edited: 'A run that is under way finishes with its old actions, unless a new run takes its place.',
  disabled:
    'What was set with for is put back now. The rest happens only once the rule is enabled again, so check whether a device is left on.',
  dropped: 'What was set with for is put back now. The rest will not happen, so check whether a device is left on.',
};

export interface Interrupted {
  pending?: Pending[];
  pendingNote?: string;
}

/** Says what a rule was in the middle of, when its script is changed or deleted. */
@Injectable()
export class Interruptions {
  constructor(
    private readonly automations: Automations,
    private readonly memories: RuleMemories,
  ) {}

  async of(caller: Caller, before: Script | undefined, after?: Script): Promise<Interrupted> {
    const memory = before && (await this.memories.shownTo(caller, before));
    const pending = memory && pendingIn(memory, before.program!);
    const goesOn = after?.program?.generation === before?.program?.generation;
    return pending ? { pending, pendingNote: FATES[!goesOn ? 'dropped' : after!.enabled ? 'edited' : 'disabled'] } : {};
  }

  async by(caller: Caller, changes: Change[]): Promise<Interrupted> {
    for (const change of changes) {
      const id = change.kind === 'object-delete' ? change.entry.id : change.kind === 'object' && change.after._id;
      if (!id || !id.startsWith('script.js.') || !this.automations.all(caller).some((entry) => entry.id === id))
        continue;
      const after = change.kind === 'object' ? toScript(change.after) : undefined;
      return this.of(caller, await this.automations.load(caller, id), after);
    }
    return {};
  }
}
