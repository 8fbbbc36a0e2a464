import { Injectable } from '@nestjs/common';
import { Catalog } from '../../../catalog/catalog.js';
import { CORRECTIONS_KEY } from '../../../catalog/entry.js';
import { vanished } from '../../../common/failure.js';
import { isRecord, type JsonRecord, textOf } from '../../../common/json.js';
import { DAY_MS } from '../../../common/time.js';
import { LOGGER, loggingOf } from '../../../devices/logged.js';
import { Loggers } from '../../../history/loggers.js';
import { settingsFor } from '../../../history/logging-settings.js';
import type { Pair } from '../place.js';
import type { Replacement } from '../replacement.js';

const LOOK_BACK_MS = 90 * DAY_MS;
// They are in the old state's unit.
const IN_OLD_TERMS = ['aliasId', 'changesMinDelta', 'ignoreBelowNumber', 'ignoreAboveNumber', 'storageType'];

export interface Series {
  pair: Pair;
  instance: string;
  settings: JsonRecord;
}

const heirOf = ({ reporter, is }: Pair): string => (reporter ?? is.point.entry).id;

/**
 * The new state logs under the old one's id, so that both make one series. The adapters keep one record for that id,
 * and switching the old state off ends it, so that must come first.
 */
@Injectable()
export class SeriesPlaces {
  constructor(
    private readonly catalog: Catalog,
    private readonly loggers: Loggers,
  ) {}

  async stop(replacement: Replacement): Promise<Series[]> {
    const series: Series[] = [];
    for (const id of replacement.match.pairs.byId.keys()) {
      const entry = this.catalog.get(id);
      if (!entry) throw vanished(id);
      for (const [instance, own] of Object.entries(isRecord(entry.extra.custom) ? entry.extra.custom : {}))
        if (isRecord(own) && own.enabled && instance !== CORRECTIONS_KEY && !LOGGER.test(instance))
          replacement.left.add(id, `Its settings for ${instance} are not carried over.`);
      for (const [instance, settings] of loggingOf(entry)) {
        const pair = replacement.pairAt(instance, id);
        if (!pair) continue;
        await this.set(replacement, id, instance, null);
        series.push({ pair, instance, settings });
      }
    }
    return series;
  }

  async resume(replacement: Replacement, series: Series[]): Promise<void> {
    for (const own of Map.groupBy(series, ({ pair, instance }) => `${instance} ${heirOf(pair)}`).values()) {
      // Of a command and a report that one state now stands for, the report has the history that counts.
      const { pair, instance, settings } = own.find((one) => !one.pair.was?.point.entry.writable) ?? own[0]!;
      const id = heirOf(pair);
      // Values in two units or polarities would spoil every sum and chart.
      const joins = !pair.differs || (pair.differs.kind === 'unknown' && replacement.differences === 'swap');
      const aliasId = textOf(settings.aliasId) || pair.old;
      const anew = Object.fromEntries(Object.entries(settings).filter(([key]) => !IN_OLD_TERMS.includes(key)));
      await this.set(replacement, id, instance, joins ? { ...settings, aliasId: aliasId === id ? '' : aliasId } : anew);
      replacement.edits.add(
        instance,
        joins
          ? `${id} continues the series of ${pair.old}`
          : `${id} starts a new series, because its values differ from those of ${pair.old}`,
      );
      if (joins && pair.was)
        replacement.notes.add(
          `Take the old device out of service: ${instance} adds what it still reports to the series. It also stops logging the new one whenever an object of the old is changed or deleted, until it is restarted; check_system tells when.`,
        );
    }
  }

  /** What the instances say once it is stored. */
  doubtsAbout(series: Series[]): Promise<string[]> {
    return this.loggers.doubtsAbout(
      series.map(({ instance, pair }) => ({ instance, id: heirOf(pair) })),
      true,
    );
  }

  /** Its settings went with it, but its values are still there. */
  async ofDeleted(replacement: Replacement): Promise<Series[]> {
    const { pairs, gaps } = replacement;
    const series: Series[] = [];
    for (const instance of await this.loggers.running()) {
      for (const pair of pairs) {
        if (
          !(await gaps.tolerate('History', () => this.loggers.count(instance, pair.old, Date.now() - LOOK_BACK_MS, 5)))
        )
          continue;
        replacement.used.add(pair);
        series.push({
          pair,
          instance,
          settings: { enabled: true, ...settingsFor(pair.is.point.entry, pair.capability) },
        });
      }
    }
    return series;
  }

  private set(replacement: Replacement, id: string, instance: string, settings: JsonRecord | null): Promise<void> {
    return replacement.editCommon(id, ({ custom }) => ({
      custom: { ...(custom as JsonRecord), [instance]: settings },
    }));
  }
}
