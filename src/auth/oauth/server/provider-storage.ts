import { Injectable } from '@nestjs/common';
import { type Adapter, type AdapterPayload, errors } from 'oidc-provider';
import { hashOf } from '../../../common/hash.js';
import { type Collection, Store } from '../../../store/store.js';
import { OAuthClients } from '../records/oauth-clients.js';
import { OAuthGrants } from '../records/oauth-grants.js';
import { clientMetadata } from './client-metadata.js';

const nothing = async (): Promise<undefined> => undefined;

const FORGETFUL: Adapter = {
  upsert: nothing,
  find: nothing,
  findByUid: nothing,
  findByUserCode: nothing,
  consume: nothing,
  destroy: nothing,
  revokeByGrantId: nothing,
};

/** By the hash of the id, which for a code or a token is the secret itself. */
function collectionOf(model: string): Collection<AdapterPayload> {
  return { name: `oauth-${model}` };
}

/** Gives oidc-provider its view of the store. */
@Injectable()
export class ProviderStorage {
  constructor(
    private readonly store: Store,
    private readonly clients: OAuthClients,
    private readonly grants: OAuthGrants,
  ) {}

  adapterFor(model: string): Adapter {
    // Who is signed in is for `Logins` to say, so the provider never finds a session of its own again.
    if (model === 'Session') return FORGETFUL;
    if (model === 'Client') return { ...FORGETFUL, find: (id) => this.findClient(id) };
    if (model === 'Grant') return { ...FORGETFUL, find: (id) => this.findGrant(id) };
    return {
      ...FORGETFUL,
      upsert: (id, payload, seconds = 0) => this.save(model, id, payload, Date.now() + seconds * 1000),
      find: (id) => this.find(model, id),
      consume: (id) => this.consume(model, id),
      destroy: (id) => this.store.take(collectionOf(model), hashOf(id)).then(nothing),
      revokeByGrantId: (grantId) => this.grants.end(grantId).then(nothing),
    };
  }

  async find(model: string, id: string): Promise<AdapterPayload | undefined> {
    const payload = await this.store.get(collectionOf(model), hashOf(id));
    return payload && { ...payload, jti: id };
  }

  /** Notes that a code goes to its client a second time, which may then trade it twice. False if it is used or gone. */
  async sendAgain(code: string): Promise<boolean> {
    const marked = await this.store.update(collectionOf('AuthorizationCode'), hashOf(code), (payload) =>
      payload.consumed ? undefined : { ...payload, isSentTwice: true },
    );
    return marked !== undefined;
  }

  async wasSentTwice(code: string): Promise<boolean> {
    return (await this.find('AuthorizationCode', code))?.isSentTwice === true;
  }

  private async save(model: string, id: string, payload: AdapterPayload, expiresAt: number): Promise<void> {
    await this.store.put(collectionOf(model), hashOf(id), { ...payload, jti: undefined }, expiresAt);
    if (model === 'RefreshToken') await this.grants.extend(payload.grantId!, expiresAt);
  }

  /** The provider looks first and consumes later. Of two requests that both got past the look, only one may win. */
  private async consume(model: string, id: string): Promise<void> {
    const consumed = await this.store.update(collectionOf(model), hashOf(id), (payload) =>
      payload.consumed ? undefined : { ...payload, consumed: Math.floor(Date.now() / 1000) },
    );
    if (consumed) return;
    await this.grants.end((await this.find(model, id))?.grantId ?? '');
    throw new errors.InvalidGrant('already used');
  }

  private async findClient(id: string): Promise<AdapterPayload | undefined> {
    const client = await this.clients.find(id);
    return client && clientMetadata(id, client.name, client.redirectUris, client.secretHash);
  }

  private async findGrant(id: string): Promise<AdapterPayload | undefined> {
    const grant = await this.grants.standing(id);
    if (!grant) return undefined;
    const { user: accountId, clientId, resource, scopes, expiresAt } = grant;
    const resources = { [resource]: scopes.join(' ') };
    return { jti: id, kind: 'Grant', accountId, clientId, resources, exp: Math.ceil(expiresAt / 1000) };
  }
}
