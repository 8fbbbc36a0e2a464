import { Injectable } from '@nestjs/common';
import { Catalog } from '../../../catalog/catalog.js';
import { attempt, Failure } from '../../../common/failure.js';
import { isRecord, textOf } from '../../../common/json.js';
import { Log } from '../../../iobroker/log.js';
import { ObjectsDb } from '../../../iobroker/objects-db.js';
import { OwnInstance } from '../../../iobroker/own-instance.js';
import { checkRedirectUris } from './redirect-uris.js';

interface LegacyClient {
  id: string;
  name: string;
  redirectUris: string[];
  createdAt: number;
}

/** The clients that 1.1.7 kept as objects. The objects stay, so that going back to it still works. */
@Injectable()
export class LegacyClients {
  constructor(
    private readonly catalog: Catalog,
    private readonly objects: ObjectsDb,
    private readonly instance: OwnInstance,
    private readonly log: Log,
  ) {}

  async list(): Promise<LegacyClient[]> {
    await this.catalog.loaded;
    const entries = this.catalog.below(`${this.instance.namespace}.oauth.clients`);
    return (await Promise.all(entries.map(({ id }) => this.read(id)))).filter((client) => client !== undefined);
  }

  private async read(objectId: string): Promise<LegacyClient | undefined> {
    const client: unknown = (await this.objects.get(objectId))?.native?.client;
    if (!isRecord(client) || !/^[\w-]+$/.test(textOf(client.client_id))) return undefined;
    const redirectUris = attempt(() => checkRedirectUris(client.redirect_uris));
    if (redirectUris instanceof Failure) {
      this.log.write('warn', `The OAuth client ${objectId} is not taken over. ${redirectUris.message}`);
      return undefined;
    }
    const createdAt = new Date(Number(client.client_id_issued_at) * 1000).getTime() || Date.now();
    return { id: textOf(client.client_id), name: textOf(client.client_name), redirectUris, createdAt };
  }
}
