import { expect } from 'vitest';
import type { OAuthClientProvider } from '@modelcontextprotocol/sdk/client/auth.js';

// What people, their browsers and their MCP clients do with the web adapter itself.

const REDIRECT = 'http://127.0.0.1/callback';

export function postForm(url: string | URL, fields: Record<string, string>) {
  return fetch(url, { method: 'POST', body: new URLSearchParams(fields), redirect: 'manual' });
}

/** Signs in and consents as soon as the client sends its user to web, and keeps the code. */
export function consentingUser(username: string, password: string) {
  const kept: Record<string, any> = {};
  const provider: OAuthClientProvider = {
    redirectUrl: REDIRECT,
    clientMetadata: { client_name: 'Test', redirect_uris: [REDIRECT], token_endpoint_auth_method: 'none' },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    async redirectToAuthorization(url) {
      const page = await (await fetch(url)).text();
      const request_id = /name="request_id" value="([^"]+)"/.exec(page)![1]!;
      const form = new URL(url.pathname, url);
      await postForm(form, { request_id, action: 'login', username, password });
      const allowed = await postForm(form, { request_id, action: 'allow' });
      kept.code = new URL(allowed.headers.get('location')!).searchParams.get('code');
    },
  };
  return { provider, kept };
}

/** The connection that a visualisation keeps to web. A message is `[type, id, name, arguments]`. */
export async function webSocket(origin: string) {
  const socket = new WebSocket(`${origin.replace('http', 'ws')}/?sid=${Date.now()}`);
  const heard: string[] = [];
  socket.addEventListener('message', ({ data }) => heard.push(data));
  await expect.poll(() => heard.join()).toContain('___ready___');
  let id = 0;
  async function ask(command: string, argument: string) {
    socket.send(JSON.stringify([3, ++id, command, [argument]]));
    await expect.poll(() => heard.some((message) => message.startsWith(`[3,${id},`))).toBe(true);
  }
  return { heard, ask, close: () => socket.close() };
}
