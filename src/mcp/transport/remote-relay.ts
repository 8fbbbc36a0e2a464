import { Injectable } from '@nestjs/common';
import type { Request } from 'express';
import { Catalog } from '../../catalog/catalog.js';
import { isRecord, textOf } from '../../common/json.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import { OwnInstance } from '../../iobroker/own-instance.js';
import { Settings } from '../../settings/settings.js';

/** ioBroker Remote drops the headers that revision 2026-07-28 requires, and holds each answer back until it has ended. */
@Injectable()
export class RemoteRelay {
  constructor(
    private readonly settings: Settings,
    private readonly catalog: Catalog,
    private readonly objects: ObjectsDb,
    private readonly instance: OwnInstance,
  ) {}

  /** Nothing marks a relayed request, so this asks whether an iot instance is set to relay to this one. */
  async isInUse(): Promise<boolean> {
    if (this.settings.auth) return false;
    await this.catalog.loaded;
    const instances = this.catalog.below('system.adapter.iot').filter(({ type }) => type === 'instance');
    const objects = await Promise.all(instances.map(({ id }) => this.objects.get(id)));
    return objects.some((object) => object?.native?.remoteMcpInstance === this.instance.namespace);
  }
}

/** They only repeat the body, for the sake of proxies on the way. */
export function restoreHeaders({ headers, body }: Request): void {
  if (!isRecord(body) || !/^[\w/]+$/.test(textOf(body.method))) return;
  headers['mcp-method'] = textOf(body.method);
  const name = isRecord(body.params) && body.params[body.method === 'resources/read' ? 'uri' : 'name'];
  if (typeof name === 'string') headers['mcp-name'] ??= `=?base64?${Buffer.from(name).toString('base64')}?=`;
}
