import { timingSafeEqual } from 'node:crypto';
import { IncomingMessage } from 'node:http';
import { Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import { LRUCache } from 'lru-cache';
import Provider, { type Adapter, type Client } from 'oidc-provider';
import { hashOf } from '../../../common/hash.js';
import { memoized } from '../../../common/memoized.js';
import { Log } from '../../../iobroker/log.js';
import { Pages } from '../../../pages/pages.js';
import { Settings } from '../../../settings/settings.js';
import { Store } from '../../../store/store.js';
import { Refusal } from '../../refusal.js';
import { Urls } from '../../urls.js';
import { ClientDocuments } from './client-documents.js';
import { errorPage } from './error-page.js';
import { canonicalResource } from './parameters.js';
import { providerConfiguration } from './provider-configuration.js';
import { type ProviderKeys, providerKeys } from './provider-keys.js';
import { ProviderStorage } from './provider-storage.js';

const PROVIDERS_KEPT = 8;

interface Forwarding {
  /** Makes it a POST. */
  form?: URLSearchParams;
  /** Runs when the provider's answer is ready, even if nobody waits for it any more. */
  beforeSending?: (answer: { status: number; body: unknown }) => Promise<void>;
}

/** What the provider takes for a client's secret is its hash. */
function matchesSecretHash(this: Client, secret: string): boolean {
  return timingSafeEqual(Buffer.from(hashOf(secret)), Buffer.from(this.clientSecret!));
}

/** A provider has one issuer, and without `publicUrl` the server has as many as it has names. They share the store. */
@Injectable()
export class Providers {
  private readonly providers = new LRUCache<string, Provider>({ max: PROVIDERS_KEPT });
  private readonly forwarded = new WeakMap<IncomingMessage, Forwarding>();

  constructor(
    private readonly settings: Settings,
    private readonly store: Store,
    private readonly storage: ProviderStorage,
    private readonly documents: ClientDocuments,
    private readonly urls: Urls,
    private readonly pages: Pages,
    private readonly log: Log,
  ) {}

  resource(request: Request): string {
    return canonicalResource(this.urls.endpoint(request));
  }

  async of(request: Request): Promise<Provider> {
    const issuer = this.urls.origin(request);
    if (URL.parse(`${issuer}/`)?.pathname !== '/' || /[?#@]/.test(issuer) || !/^https?:/i.test(issuer))
      throw new Refusal(400, 'invalid_request', 'The Host header is malformed.');
    const keys = await providerKeys(this.store);
    return memoized(this.providers, `${issuer} ${keys.cookie}`, () =>
      this.create(issuer, this.resource(request), keys),
    );
  }

  /** Lets the provider answer a cleaned copy of the request, which has our origin and no header that it need not see. */
  async forward(request: Request, response: Response, url: string, forwarding: Forwarding = {}): Promise<void> {
    const { form } = forwarding;
    const provider = await this.of(request);
    const { protocol, host } = new URL(provider.issuer);
    const { accept, authorization, cookie } = request.headers;
    const body = form?.toString() ?? '';
    const headers = {
      host,
      'x-forwarded-proto': protocol.slice(0, -1),
      ...(form
        ? { authorization, 'content-type': 'application/x-www-form-urlencoded', 'content-length': `${body.length}` }
        : { accept, cookie }),
    };
    const copy = new IncomingMessage(request.socket);
    Object.assign(copy, { method: form ? 'POST' : 'GET', url, headers, complete: true });
    if (body) copy.push(body);
    copy.push(null);
    this.forwarded.set(copy, forwarding);
    await provider.callback()(copy, response);
  }

  private create(issuer: string, resource: string, keys: ProviderKeys): Provider {
    const configuration = providerConfiguration(resource, keys);
    const provider = new Provider(issuer, {
      ...configuration,
      adapter: (model): Adapter => this.storage.adapterFor(model),
      fetch: (url, options): Promise<globalThis.Response> => this.documents.fetch(url, options),
      features: {
        ...configuration.features,
        clientIdMetadataDocument: {
          enabled: this.settings.oauthDynamicRegistration,
          ack: 'draft-03',
          allowFetch: (_context, url): Promise<boolean> => this.documents.isPublic(url),
        },
      },
      renderError: (context, { error, error_description }): void => {
        const response = context.res as Response;
        const isExpired = context.oidc.route === 'resume' && context.status < 500;
        const page = isExpired ? errorPage(response.req, 'expired') : errorPage(response.req, error, error_description);
        context.respond = false;
        this.pages.send(response.req, response, { ...page, status: context.status });
      },
    });
    provider.proxy = true;
    provider.use(async (context, next) => {
      await next();
      await this.forwarded.get(context.req)?.beforeSending?.(context);
    });
    provider.Client.prototype.compareClientSecret = matchesSecretHash;
    provider.on('server_error', (context, error) => this.log.fault(`OAuth's ${context.oidc.route} failed`, error));
    return provider;
  }
}
