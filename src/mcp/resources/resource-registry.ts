import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { Observable } from 'rxjs';
import type { Caller } from '../../access/caller.js';
import { Failure } from '../../common/failure.js';
import { LIMITS } from '../../common/limits.js';
import { quote } from '../../common/text.js';
import { Connection } from '../../iobroker/connection.js';
import { boundJson } from '../bound-json.js';
import { CallGuard } from '../call-guard.js';
import { discover } from '../discover.js';
import { Metrics } from '../metrics.js';
import { isApp, readApp } from './apps.js';
import {
  type ListedResource,
  type ResourceDefinition,
  type ResourceHandler,
  ResourceMetadata,
  type Watch,
} from './resource.js';

const MIME_TYPE = 'application/json';

interface RegisteredResource {
  definition: ResourceDefinition;
  handler: ResourceHandler;
}

export interface ListedTemplate {
  uriTemplate: string;
  name: string;
  title: string;
  description: string;
  mimeType: string;
}

export interface ResourceContents {
  uri: string;
  mimeType: string;
  text: string;
}

@Injectable()
export class ResourceRegistry implements OnModuleInit {
  private resources: RegisteredResource[] = [];

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly guard: CallGuard,
    private readonly connection: Connection,
    private readonly metrics: Metrics,
  ) {}

  onModuleInit(): void {
    this.resources = discover<ResourceDefinition, ResourceHandler>(this.discovery, ResourceMetadata);
  }

  templates(): ListedTemplate[] {
    return this.resources.map(({ definition: { scheme, variable, name, title, description } }) => ({
      uriTemplate: `${scheme}://{${variable}}`,
      name,
      title,
      description,
      mimeType: MIME_TYPE,
    }));
  }

  list(caller: Caller): ListedResource[] {
    return this.resources
      .flatMap(({ handler }) => handler.list?.(caller) ?? [])
      .map((listed) => ({ ...listed, mimeType: MIME_TYPE }));
  }

  complete(caller: Caller, template: string, typed: string): string[] | Promise<string[]> {
    return (
      this.resources
        .find(({ definition }) => template.startsWith(`${definition.scheme}://`))
        ?.handler.complete(caller, typed) ?? []
    );
  }

  async read(caller: Caller, uri: string): Promise<ResourceContents> {
    if (isApp(uri)) return this.guard.run('An app', () => readApp(uri));
    const body = await this.use(uri, (handler, path) => handler.read(caller, path));
    return { uri, mimeType: MIME_TYPE, text: boundJson({ ...body }) };
  }

  /** After a gap in ioBroker's events, any resource may have changed. */
  async watch(caller: Caller, uri: string): Promise<Watch> {
    const watch = await this.use(uri, (handler, path) => handler.watch(caller, path));
    const { subscriptions } = this.metrics;
    // Not `merge`, whose layer every change would pass once for each listener.
    const changes = new Observable<unknown>((subscriber) => {
      subscriptions.inc();
      subscriber.add(() => subscriptions.dec());
      subscriber.add(this.connection.regained.subscribe(() => subscriber.next(undefined)));
      return watch.changes.subscribe(subscriber);
    });
    return { ...watch, changes };
  }

  changedAt(caller: Caller, uri: string): Promise<number> {
    return this.use(uri, (handler, path) => handler.changedAt(caller, path));
  }

  /** Split by hand: ids hold `#`, `:` and spaces, which a URL parser would take for syntax. */
  private use<T>(uri: string, work: (handler: ResourceHandler, path: string) => T | Promise<T>): Promise<T> {
    return this.guard.run('A resource', () => {
      const [, scheme = '', path] =
        uri.length > 3 * LIMITS.textArgumentCharacters ? [] : (/^(\w+):\/\/(.+?)\/?$/s.exec(uri) ?? []);
      const resource = this.resources.find(({ definition }) => definition.scheme === scheme.toLowerCase());
      if (resource && path) return work(resource.handler, path);
      const forms = this.templates().map(({ uriTemplate }) => uriTemplate);
      throw new Failure('not_found', `There is no resource ${quote(uri)}.`, `Use ${forms.join(', ')}.`);
    });
  }
}
