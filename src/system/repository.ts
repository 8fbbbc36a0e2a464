import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { Failure } from '../common/failure.js';
import { isRecord, type JsonRecord, textOf, textsOf } from '../common/json.js';
import { type PageInfo, pageOf, type PageRequest } from '../common/paging.js';
import { fold, translate, translationsOf, wordsOf } from '../common/text.js';
import { ObjectsDb } from '../iobroker/objects-db.js';

export interface RepositoryRequest extends PageRequest {
  query: string;
  type?: string;
  onlyNotInstalled?: boolean;
  language?: string;
}

interface OfferView {
  name: string;
  title: string;
  description: string;
  keywords: string[];
  type: string;
  version: string;
  installed: boolean;
}

export interface RepositoryPage extends PageInfo {
  adapters: OfferView[];
}

function relevance(name: string, offer: JsonRecord, words: string[]): number {
  const fields = [
    [name],
    translationsOf(offer.titleLang ?? offer.title),
    textsOf(offer.keywords),
    translationsOf(offer.desc),
  ];
  const texts = fields.map((field) => fold(field.join(' ')));
  let score = texts[0] === words.join(' ') ? 100 : 1;
  for (const word of words) {
    const field = texts.findIndex((text) => text.includes(word));
    if (field < 0) return 0;
    score += fields.length - field;
  }
  return score;
}

/** The adapters on offer, from the copy of the repository that ioBroker keeps. It downloads nothing. */
@Injectable()
export class Repository {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly objects: ObjectsDb,
  ) {}

  async search(caller: Caller, request: RepositoryRequest): Promise<RepositoryPage> {
    const words = wordsOf(request.query);
    const language = request.language ?? this.catalog.language;
    const isInstalled = (name: string): boolean => this.readGate.find(caller, `system.adapter.${name}`) !== undefined;
    const found = [...(await this.offers(caller))]
      .filter(
        ([name, offer]) =>
          (!request.type || fold(textOf(offer.type)) === fold(request.type)) &&
          !(request.onlyNotInstalled && isInstalled(name)),
      )
      .map(([name, offer]) => ({ name, offer, score: relevance(name, offer, words) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score || a.name.localeCompare(b.name));
    const [adapters, info] = pageOf(found, request, ({ name, offer }) => ({
      name,
      title: translate(offer.titleLang ?? offer.title, language),
      description: translate(offer.desc, language),
      keywords: textsOf(offer.keywords),
      type: textOf(offer.type),
      version: textOf(offer.version),
      installed: isInstalled(name),
    }));
    return { adapters, ...info };
  }

  async offers(caller: Caller): Promise<Map<string, JsonRecord>> {
    const { id } = this.readGate.object(caller, 'system.repositories');
    const stored: unknown = (await this.objects.get(id))?.native?.repositories;
    const repositories = isRecord(stored) ? stored : {};
    const offers = new Map<string, JsonRecord>();
    for (const active of textsOf([this.catalog.get('system.config')?.extra.activeRepo].flat())) {
      const repository = repositories[active];
      const listed = isRecord(repository) && isRecord(repository.json) ? Object.entries(repository.json) : [];
      for (const [name, offer] of listed) if (isRecord(offer) && !name.startsWith('_')) offers.set(name, offer);
    }
    if (offers.size > 0) return offers;
    throw new Failure(
      'unavailable',
      'ioBroker has not loaded its active adapter repository.',
      'The owner can refresh the adapter list in ioBroker admin.',
    );
  }
}
