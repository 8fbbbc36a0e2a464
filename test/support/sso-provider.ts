import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';
import { freePort } from '../../src/demo/scratch/ports.js';

const FORM = `<!doctype html><title>Company</title>
  <form method="post"><input name="login" aria-label="Account"><button>Enter</button><button name="cancel" value="1">Cancel</button></form>`;

/**
 * A company's OpenID provider on loopback, which remembers who is signed in. Any account gets in: `tech` is in the
 * group `facility`, and `fake-chef` claims chef's email without having verified it.
 */
export async function startSsoProvider(callback: string) {
  const port = await freePort();
  const issuer = `http://127.0.0.1:${port}`;
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: 'iobroker',
        client_secret: 'sso-secret',
        redirect_uris: [callback],
        token_endpoint_auth_method: 'client_secret_post',
      },
    ],
    jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
    // Its own pages load a font from the internet.
    features: { devInteractions: { enabled: false } },
    renderError: (context, error) => void (context.body = error),
    pkce: { required: () => true },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    claims: { email: ['email', 'email_verified'], profile: ['groups'] },
    findAccount: (_, sub) => ({
      accountId: sub,
      claims: () => ({
        sub,
        email: `${sub.replace('fake-', '')}@example.com`,
        email_verified: !sub.startsWith('fake-'),
        groups: sub === 'tech' ? ['staff', 'facility'] : [],
      }),
    }),
  });

  async function interact(request: IncomingMessage, response: ServerResponse) {
    if (request.method === 'GET') return void response.setHeader('content-type', 'text/html').end(FORM);
    const form = new URLSearchParams(await text(request));
    if (form.has('cancel')) return provider.interactionFinished(request, response, { error: 'access_denied' });
    const accountId = form.get('login')!;
    const grant = new provider.Grant({ accountId, clientId: 'iobroker' });
    grant.addOIDCScope('openid email profile');
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  }

  const serve = provider.callback();
  const server = createServer(
    (request, response) => void (request.url!.startsWith('/interaction/') ? interact : serve)(request, response),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return { issuer, close: () => server.close().closeAllConnections() };
}
