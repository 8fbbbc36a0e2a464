import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Catalog } from '../../catalog/catalog.js';
import { isRecord, type JsonRecord, textOf, textsOf } from '../../common/json.js';
import { abbreviate, oneLine, translate } from '../../common/text.js';
import { UsageFinder } from '../../diagnostics/usages/usage-finder.js';
import { inEachLanguage, type Wording, wording } from '../../i18n/wording.js';
import { shortId } from '../../system/inventory.js';
import { type AdapterPlan, loadReleases } from './adapter-plan.js';
import { Installations } from './installations.js';

const USERS_SHOWN = 20;
const TEXT_CHARACTERS = 1000;

/** What a person should know before they approve. */
export interface Outlook {
  findings: JsonRecord;
  /** Added to the question. */
  cautions: Wording[];
  /** Why the host would refuse it, or the adapter would not start. */
  obstacles: string[];
}

@Injectable()
export class AdapterOutlook {
  constructor(
    private readonly catalog: Catalog,
    private readonly installations: Installations,
    private readonly usages: UsageFinder,
  ) {}

  async of(caller: Caller, plan: AdapterPlan): Promise<Outlook> {
    const usedBy = await Promise.all(plan.instances.map((instance) => this.usersOf(caller, shortId(instance))));
    const own = plan.to ? await this.ofRelease(plan, plan.to) : await this.ofRemoval(plan, usedBy);
    return { ...own, findings: { ...own.findings, usedBy: usedBy.length > 0 ? usedBy : undefined } };
  }

  private async ofRelease({ adapter, host, offer, installed, from }: AdapterPlan, to: string): Promise<Outlook> {
    const { isMajorStep, notesBetween, unmetDependencies, warningsFor } = await loadReleases();
    const [step, { language }] = [{ from, to }, this.catalog];
    const around = await this.installations.surroundings(host);
    const warnings = warningsFor(offer!, step, around);
    // The repository tells what its newest version needs. An earlier one is checked once it is on the disk.
    const obstacles = to === offer!.version ? unmetDependencies(offer!, around) : [];
    const packages = textsOf(isRecord(offer!.osDependencies) && offer!.osDependencies[around.platform]);
    const source = textOf(installed?.installedFrom);
    const isFromElsewhere = source !== '' && !source.toLowerCase().startsWith(`iobroker.${adapter}`);
    const cautions = [
      ...(isMajorStep(step) ? [wording('job.caution.major')] : []),
      ...(packages.length > 0 ? [wording('job.caution.packages', { packages: packages.join(', ') })] : []),
      ...(isFromElsewhere ? [wording('job.caution.elsewhere')] : []),
    ];
    const titles = warnings.map(({ title }) =>
      inEachLanguage((say, own) =>
        say('job.caution.warning', { title: oneLine(abbreviate(translate(title, own), 200)) }),
      ),
    );
    return {
      obstacles,
      cautions: [...cautions, ...titles],
      findings: {
        majorVersion: isMajorStep(step),
        releaseNotes: notesBetween(offer!, step, language),
        warnings: warnings.map(({ title, text, level }) => ({
          level,
          title: translate(title, language),
          text: abbreviate(translate(text, language), TEXT_CHARACTERS),
        })),
        unmetDependencies: obstacles,
      },
    };
  }

  private async ofRemoval({ action, adapter, host, instances }: AdapterPlan, usedBy: JsonRecord[]): Promise<Outlook> {
    if (action === 'add_instance') return { findings: {}, cautions: [], obstacles: [] };
    const { dependenciesIn } = await loadReleases();
    const staying = this.installations.instances(adapter).filter(({ id }) => !instances.some((gone) => gone.id === id));
    const neededBy = (await this.installations.stored(undefined))
      .filter(({ _id: id, common }) => {
        const { dependencies, globalDependencies, host: own } = common as JsonRecord;
        const needs = (declared: unknown): boolean => dependenciesIn(declared).some(([name]) => name === adapter);
        const isOrphaned = own === host && needs(dependencies) && !staying.some(({ extra }) => extra.host === host);
        return (
          !instances.some((gone) => gone.id === id) &&
          (isOrphaned || (needs(globalDependencies) && staying.length === 0))
        );
      })
      .map(({ _id: id }) => shortId({ id }));
    const sum = (key: string): number => usedBy.reduce((total, one) => total + Number(one[key]), 0);
    return {
      findings: { neededBy },
      cautions: [wording('job.caution.loss', { objects: sum('objects'), usages: sum('total') })],
      obstacles: neededBy.map((id) => `${id} depends on it`),
    };
  }

  private async usersOf(caller: Caller, instance: string): Promise<JsonRecord> {
    const { total, scripts, scenes, aliases, enums, views, notSearched } = await this.usages.of(caller, instance, true);
    const idsOf = (usages?: { id: string }[]): string[] | undefined =>
      usages?.slice(0, USERS_SHOWN).map(({ id }) => id);
    const served = [...this.catalog.all()].filter(({ extra: { custom } }) => isRecord(custom) && custom[instance]);
    const hosted = [...this.catalog.below('script'), ...this.catalog.below('scene')].filter(
      ({ extra }) => extra.engine === `system.adapter.${instance}`,
    );
    return {
      instance,
      objects: this.catalog.below(instance).length,
      total: total + served.length + hosted.length,
      scripts: idsOf(scripts),
      scenes: idsOf(scenes),
      aliases: idsOf(aliases),
      enums: idsOf(enums),
      views: views?.slice(0, USERS_SHOWN).map(({ file, view }) => `${file}: ${view}`),
      statesWithItsSettings: served.length || undefined,
      scriptsAndScenesThatItRuns: hosted.length || undefined,
      notSearched,
    };
  }
}
