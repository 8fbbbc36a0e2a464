import { Injectable } from '@nestjs/common';
import { Catalog } from '../../catalog/catalog.js';
import { asFailure } from '../../common/failure.js';
import { isRecord, type JsonRecord, mapValues, textOf } from '../../common/json.js';
import { FilesDb } from '../../iobroker/files-db.js';
import { type Field, fieldsOf, translator } from './settings-page.js';

const INCLUDE = '#include';
const DEEPEST_PANEL = 6;

/** Reads an adapter's settings page from the files that it has uploaded for ioBroker admin. */
@Injectable()
export class SettingsPages {
  constructor(
    private readonly catalog: Catalog,
    private readonly files: FilesDb,
  ) {}

  /** Undefined for an adapter whose page is a program of its own. */
  async of(adapter: string): Promise<Field[] | undefined> {
    const page = await this.read(adapter, 'jsonConfig.json5', 'jsonConfig.json');
    if (!page) return undefined;
    const languages = [...new Set([this.catalog.language, 'en', 'de'])];
    const { i18n } = page;
    const folder = textOf(i18n) || 'i18n';
    const catalogs = await Promise.all(
      languages.map(async (language) =>
        isRecord(i18n)
          ? mapValues(i18n, (texts) => isRecord(texts) && texts[language])
          : ((await this.read(adapter, `${folder}/${language}.json`, `${folder}/${language}/translations.json`)) ?? {}),
      ),
    );
    return fieldsOf(await this.withIncludes(adapter, page, 0), translator(languages, catalogs));
  }

  private async withIncludes(adapter: string, given: JsonRecord, depth: number): Promise<JsonRecord> {
    const part = textOf(given[INCLUDE]) ? { ...(await this.read(adapter, textOf(given[INCLUDE]))), ...given } : given;
    if (!isRecord(part.items) || depth >= DEEPEST_PANEL) return part;
    const items = Object.entries(part.items).map(async ([key, item]) => [
      key,
      isRecord(item) ? await this.withIncludes(adapter, item, depth + 1) : item,
    ]);
    return { ...part, items: Object.fromEntries(await Promise.all(items)) };
  }

  /** The first of these files that is there and parses. */
  private async read(adapter: string, ...names: string[]): Promise<JsonRecord | undefined> {
    const storage = `${adapter}.admin`;
    const { default: json5 } = await import('json5');
    for (const name of this.catalog.get(storage) ? names : []) {
      const file = await this.files.read({ storage, name }).catch((error: unknown) => {
        if (asFailure(error).code !== 'not_found') throw error;
      });
      try {
        const parsed = file && json5.parse<unknown>(file.content.toString());
        if (isRecord(parsed)) return parsed;
      } catch {
        continue;
      }
    }
    return undefined;
  }
}
