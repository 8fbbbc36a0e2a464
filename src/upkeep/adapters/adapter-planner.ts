import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Policy } from '../../access/policy.js';
import { Catalog } from '../../catalog/catalog.js';
import { Failure, malformed, ownerOnly } from '../../common/failure.js';
import { type JsonRecord, textOf } from '../../common/json.js';
import { fold, quote, translationsOf } from '../../common/text.js';
import { shortId } from '../../system/inventory.js';
import { Repository } from '../../system/repository.js';
import { JobBook } from '../jobs/job-book.js';
import { type AdapterAction, type AdapterPlan, type AdapterRequest, loadReleases } from './adapter-plan.js';
import { Installations } from './installations.js';

const NAME = /^([a-z\d][a-z\d_-]*)(\.\d+)?$/;
const FROM_THE_REPOSITORY: AdapterAction[] = ['install', 'update', 'rollback'];

function checkAllowed(adapter: string, action: AdapterAction): void {
  if (adapter === 'mcp') throw ownerOnly('This adapter cannot be managed through itself.');
  if (adapter === 'js-controller') throw ownerOnly('The controller cannot be managed through MCP.');
  if (adapter === 'admin' && action.startsWith('remove')) throw ownerOnly('admin is never removed through MCP.');
}

/** Finds out what a request about an adapter means. No word of it reaches a host: only what was looked up does. */
@Injectable()
export class AdapterPlanner {
  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly repository: Repository,
    private readonly installations: Installations,
    private readonly book: JobBook,
  ) {}

  async plan(
    caller: Caller,
    { adapter: typed, action, version, host: typedHost }: AdapterRequest,
  ): Promise<AdapterPlan> {
    const needsOffer = FROM_THE_REPOSITORY.includes(action);
    if (version && !needsOffer) throw malformed(`${action} takes no version.`);
    const bare = typed
      .trim()
      .toLowerCase()
      .replace(/^(?:system\.adapter|iobroker)\./, '');
    const [, name, number] = NAME.exec(bare) ?? [];
    checkAllowed(name ?? '', action);
    const offers = needsOffer ? await this.repository.offers(caller) : undefined;
    const isKnown = name && (offers?.has(name) ?? this.catalog.get(`system.adapter.${name}`)?.type === 'adapter');
    if (!isKnown || this.policy.isHidden(`system.adapter.${name}`)) throw this.unknown(typed, offers);
    if (number && action === 'remove')
      throw malformed(`remove takes ${name} with all its instances. For ${bare} alone, use remove_instance.`);

    const all = this.installations.instances(name);
    const namesOne = Boolean(number) && !['install', 'add_instance'].includes(action);
    const named = namesOne ? all.filter((entry) => shortId(entry) === bare) : all;
    if ((namesOne || action === 'remove_instance') && named.length !== 1)
      throw new Failure(
        named.length > 1 ? 'ambiguous' : 'not_found',
        named.length > 1 ? `${name} has several instances.` : `There is no instance ${quote(typed)}.`,
        'Pass one of the candidates as adapter.',
        { candidates: all.map(shortId) },
      );
    const host = await this.installations.hostFor(
      action === 'install' ? [] : named,
      action === 'remove_instance' ? undefined : typedHost,
    );
    const installed = await this.installations.onDisk(name, host);
    const here = this.installations.instances(name, host);
    const instances = action === 'remove_instance' ? named : action === 'add_instance' ? [] : here;
    const plan = {
      action,
      adapter: name,
      host,
      instances,
      installed,
      offer: offers?.get(name),
      from: textOf(installed?.version) || undefined,
    };
    this.checkFits(plan, all.length, here.length);
    return needsOffer ? { ...plan, to: await this.versionFor(plan, version) } : plan;
  }

  private unknown(typed: string, offers: Map<string, JsonRecord> | undefined): Failure {
    const resembles = ([name, offer]: [string, JsonRecord]): boolean =>
      [name, ...translationsOf(offer.titleLang)].some((text) => fold(text).includes(fold(typed)));
    const candidates = [...(offers ?? [])].filter(resembles).map(([name]) => name);
    return new Failure(
      'not_found',
      `${quote(typed)} is not the name of ${offers ? 'an adapter in the active repository' : 'an installed adapter'}.`,
      `Pass a name alone, from ${offers ? 'search_adapter_repository' : 'list_adapters'}. A URL or a package is never taken.`,
      { candidates: candidates.slice(0, 20) },
    );
  }

  private checkFits(
    { action, adapter, host, installed, from, instances }: AdapterPlan,
    everywhere: number,
    here: number,
  ): void {
    if (action === 'install' && installed)
      throw new Failure('already_exists', `${adapter} ${from} is installed on ${host}.`, 'Use update or add_instance.');
    if (action !== 'install' && !action.startsWith('remove') && !installed)
      throw new Failure('not_found', `${adapter} is not installed on ${host}.`, 'Use install.');
    if (
      action === 'add_instance' &&
      ((installed!.singleton && everywhere > 0) || (installed!.singletonHost && here > 0))
    )
      throw new Failure('already_exists', `${adapter} can have only one instance, and has it.`, 'Use that one.');
    if (!action.startsWith('remove')) return;
    const doomed = instances.flatMap((instance) => this.catalog.below(shortId(instance)));
    if (doomed.some(({ id }) => this.policy.isHidden(id) || this.policy.lists('readOnly', id)))
      throw ownerOnly('That would delete objects which the owner has hidden or made read-only.');
  }

  private async versionFor(
    { action, adapter, host, offer, from }: AdapterPlan,
    typed: string | undefined,
  ): Promise<string> {
    const { exactVersion, isOlder, versionsOf } = await loadReleases();
    const before = action === 'rollback' ? await this.versionBefore(adapter, host, from!) : [];
    const fits = (version: string): boolean =>
      action === 'install' || (action === 'update' ? isOlder(from!, version) : isOlder(version, from!));
    const candidates = [...new Set([...before, ...versionsOf(offer!)])].filter(fits);
    const version = typed ? exactVersion(typed) : candidates[0];
    if (version && candidates.includes(version)) return version;
    if (action === 'update' && !typed)
      throw new Failure('already_exists', `${adapter} ${from} is up to date.`, 'There is nothing to do.');
    const kind =
      { update: ` newer than the installed ${from}`, rollback: ` older than the installed ${from}` }[
        action as string
      ] ?? '';
    throw new Failure(
      'not_found',
      `The active repository has no version ${typed ? `${quote(typed)} ` : ''}of ${adapter}${kind}.`,
      'Pass one of the candidates as version, or none.',
      { candidates },
    );
  }

  /** What a job here has updated it from. That is known to have worked, even if the repository has dropped it. */
  private async versionBefore(adapter: string, host: string, installed: string): Promise<string[]> {
    const update = (await this.book.all()).find(
      ({ facts }) =>
        facts.action === 'update' && facts.adapter === adapter && facts.host === host && facts.to === installed,
    );
    return update ? [textOf(update.facts.from)] : [];
  }
}
