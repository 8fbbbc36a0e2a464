import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, nameOf } from '../catalog/entry.js';
import { Failure } from '../common/failure.js';
import { jsonLength } from '../common/json.js';
import { offsetOf, PAGE_CHARACTERS, type PageInfo, pageInfo, sliceFitting, takeFitting } from '../common/paging.js';
import { fold, quote } from '../common/text.js';
import { ObjectReader } from '../objects/object-reader.js';
import type { Rule } from './rule.js';
import { ScriptEngines, type ScriptError } from './script-engines.js';
import { type Script, toScript } from './script.js';

const PAGE_SIZE = 100;

interface AutomationSummary {
  id: string;
  name: string;
  kind: string;
  enabled: boolean;
  global?: true;
  /** The script no longer is what its rule says. */
  edited?: true;
  note?: string;
}

export interface AutomationList extends PageInfo {
  automations: AutomationSummary[];
}

export interface AutomationDetail extends AutomationSummary {
  rule?: Rule;
  source?: string;
  errors?: ScriptError[];
  nextCursor?: string;
}

/** The scripts of the javascript adapter, as one caller may see them. */
@Injectable()
export class Automations {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly reader: ObjectReader,
    private readonly engines: ScriptEngines,
  ) {}

  async list(caller: Caller, cursor?: string): Promise<AutomationList> {
    const all = this.all(caller);
    const start = offsetOf(cursor);
    const summaries = await Promise.all(
      all.slice(start, start + PAGE_SIZE).map(async (entry) => this.summary(entry, await this.load(caller, entry))),
    );
    const automations = takeFitting(summaries, (summary) => summary);
    return { automations, ...pageInfo(all.length, start + automations.length) };
  }

  /** An unedited rule says all that its script does, so the source is left out. A long source comes in pages. */
  async one(caller: Caller, typed: string, cursor?: string): Promise<AutomationDetail> {
    const entry = this.resolve(caller, typed);
    const script = await this.load(caller, entry);
    const summary = await this.summary(entry, script);
    const detail = cursor
      ? summary
      : { ...summary, rule: script.stamp?.rule, errors: await this.engines.recentErrors(caller, script) };
    if (script.isEncrypted || script.stamp?.isEdited === false) return detail;
    const start = offsetOf(cursor);
    const source = sliceFitting(script.source, start, Math.max(1000, PAGE_CHARACTERS - jsonLength(detail)));
    return { ...detail, source, nextCursor: pageInfo(script.source.length, start + source.length).nextCursor };
  }

  /** By id or by its whole name. */
  resolve(caller: Caller, typed: string): Entry {
    const byId = this.readGate.find(caller, typed);
    if (byId?.type === 'script') return byId;
    const name = fold(typed);
    const found = this.all(caller).filter(({ nameText }) => name && nameText.includes(`|${name}|`));
    if (found.length === 1) return found[0]!;
    throw found.length > 0
      ? new Failure('ambiguous', `${quote(typed)} fits several automations.`, 'Pass the id of one.', {
          candidates: found.slice(0, 50).map(({ id }) => id),
        })
      : new Failure(
          'not_found',
          `There is no automation ${quote(typed)}.`,
          'list_automations shows them. To create one, give a name and no id.',
        );
  }

  private all(caller: Caller): Entry[] {
    return this.readGate.below(caller, 'script.js', 'script').filter((entry) => this.access.canSee(caller, entry));
  }

  private async load(caller: Caller, { id }: Entry): Promise<Script> {
    return toScript(await this.reader.whole(caller, id));
  }

  private async summary(entry: Entry, script: Script): Promise<AutomationSummary> {
    return {
      id: entry.id,
      name: nameOf(entry, this.catalog.language),
      kind: script.kind,
      enabled: script.enabled,
      global: script.isGlobal || undefined,
      edited: script.stamp?.isEdited || undefined,
      note: script.enabled ? await this.engines.obstacleTo(script) : undefined,
    };
  }
}
