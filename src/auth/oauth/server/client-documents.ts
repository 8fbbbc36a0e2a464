import { lookup } from 'node:dns/promises';
import { Injectable } from '@nestjs/common';
import ipaddr from 'ipaddr.js';
import { isLocalAddress, isLocalHostname } from '../../../common/addresses.js';
import { isRecord, textOf, textsOf } from '../../../common/json.js';
import { LIMITS } from '../../../common/limits.js';
import { displayName } from '../records/oauth-clients.js';
import { checkRedirectUris } from '../records/redirect-uris.js';
import { clientMetadata } from './client-metadata.js';

function isPublicAddress(address: string): boolean {
  return ipaddr.process(address).range() === 'unicast' && !isLocalAddress(address);
}

async function readDocument(response: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > LIMITS.oauthClientDocumentBytes) throw new Error('The document is too large.');
    chunks.push(chunk);
  }
  return JSON.parse(Buffer.concat(chunks).toString());
}

/** Client ID metadata documents: a client's id is a URL, at which it describes itself. */
@Injectable()
export class ClientDocuments {
  /** The provider checks the address again once connected, in case the name's answer has changed by then. */
  async isPublic(url: string): Promise<boolean> {
    const hostname = new URL(url).hostname.replace(/\.$/, '');
    if (isLocalHostname(hostname)) return false;
    const addresses = await lookup(hostname.replace(/^\[|]$/g, ''), { all: true }).catch(() => []);
    return addresses.length > 0 && addresses.every(({ address }) => isPublicAddress(address));
  }

  /** Reduces the document to what a registration would keep, so that no other URL in it is ever fetched. */
  async fetch(url: string | URL | Request, options?: RequestInit): Promise<Response> {
    const response = await fetch(url, options);
    if (response.status !== 200) return response;
    const document = await readDocument(response);
    if (!isRecord(document)) throw new Error('The document is not an object.');
    const methods = [
      document.token_endpoint_auth_method ?? 'none',
      ...textsOf(document.token_endpoint_auth_methods_supported),
    ];
    if (!methods.includes('none')) throw new Error('The client does not offer the authentication method none.');
    const name = displayName(textOf(document.client_name));
    const metadata = clientMetadata(textOf(document.client_id), name, checkRedirectUris(document.redirect_uris));
    return Response.json(metadata, { headers: { 'cache-control': response.headers.get('cache-control') ?? '' } });
  }
}
