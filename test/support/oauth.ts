import { createHash, randomBytes } from 'node:crypto';
import { send } from './http.js';

export interface Login {
  username: string;
  password: string;
}

export const CALLBACK = 'http://127.0.0.1:47999/callback';

export function postForm(url: string, form: Record<string, string> | string[][], headers = {}) {
  const body = new URLSearchParams(form).toString();
  return send(url, {
    method: 'POST',
    body,
    headers: { 'content-type': 'application/x-www-form-urlencoded', ...headers },
  });
}

/** A person with a browser: keeps cookies, follows redirects on the server, and stops at one that leaves it. */
export class Person {
  page!: Awaited<ReturnType<typeof send>>;
  url!: URL;
  private readonly cookies = new Map<string, string>();

  constructor(
    public login: Login,
    private readonly headers: Record<string, string> = {},
  ) {}

  get cookie() {
    return [...this.cookies].map((pair) => pair.join('=')).join('; ');
  }

  async visit(address: string | URL, form?: string[][]): Promise<this> {
    const url = (this.url = new URL(address, this.url));
    const headers = { accept: 'text/html', cookie: this.cookie, ...this.headers };
    this.page = await (form ? postForm(url.href, form, headers) : send(url.href, { headers }));
    for (const line of this.page.headers['set-cookie'] ?? []) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line)!;
      if (value && !line.includes('1970')) this.cookies.set(name!, value);
      else this.cookies.delete(name!);
    }
    if (!this.page.headers.location) return this;
    this.url = new URL(this.page.headers.location, url);
    return this.url.origin === url.origin ? this.visit(this.url) : this;
  }

  /** Posts to `action` with the page's hidden fields. */
  submit(action: string, fields: string[][]) {
    const hidden = [...this.page.body.matchAll(/type="hidden" name="(\w+)" value="([^"]*)"/g)];
    return this.visit(action, [...new Map(hidden.map(([, name, value]) => [name!, value!])), ...fields]);
  }

  /** Signs in if asked to. */
  async reachConsent(address: string | URL) {
    await this.visit(address);
    return this.url.pathname === '/login' ? this.submit('/login', Object.entries(this.login)) : this;
  }

  get offeredScopes() {
    return [...this.page.body.matchAll(/name="scope" value="(\w+)"/g)].map(([, scope]) => scope!);
  }

  decide(decision: string, scopes = this.offeredScopes) {
    return this.submit(this.url.pathname, [['decision', decision], ...scopes.map((scope) => ['scope', scope])]);
  }

  /** Resolves to where the client is called back. */
  async allow(address: string | URL, scopes?: string[]) {
    await this.reachConsent(address);
    if (this.offeredScopes.length === 0) throw new Error(`No consent page at ${this.url.href}: ${this.page.body}`);
    return (await this.decide('allow', scopes)).url;
  }
}

export function authorization(endpoint: string, parameters: Record<string, string>) {
  const verifier = randomBytes(32).toString('base64url');
  const query = new URLSearchParams({
    response_type: 'code',
    redirect_uri: CALLBACK,
    state: 'the state',
    code_challenge: createHash('sha256').update(verifier).digest('base64url'),
    code_challenge_method: 'S256',
    ...parameters,
  });
  return { url: `${endpoint}?${query.toString()}`, verifier };
}

/** What an app gives an official client of either era to keep its registration and tokens. */
export function memoryAuthProvider(redirectUrl = CALLBACK) {
  const kept: Record<string, any> = {};
  return {
    kept,
    redirectUrl,
    clientMetadata: { client_name: 'Test assistant', redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
    clientInformation: () => kept.client,
    saveClientInformation: (client: unknown) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens: unknown) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier: string) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (state: unknown) => void (kept.discovery = state),
    redirectToAuthorization: (url: URL) => void (kept.authorizationUrl = url),
  };
}
