import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { vi } from 'vitest';

/** nginx with the shipped example, changed only where a user would change it, and a new certificate for localhost. */
export async function startNginx(folder: string, port: number, upstreamPort: number, secondPort?: number) {
  const file = (name: string) => join(folder, name);
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost'];
  const output = ['-keyout', file('privkey.pem'), '-out', file('fullchain.pem')];
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...subject, ...output], { stdio: 'pipe' });
  const site = readFileSync(secondPort ? 'config/nginx-replicas.conf' : 'config/nginx.conf', 'utf8')
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replaceAll('/etc/letsencrypt/live/home.example', folder)
    .replaceAll('home.example', 'localhost')
    .replaceAll(/(?:127\.0|10\.0)\.0\.1:8093/g, `127.0.0.1:${upstreamPort}`)
    .replaceAll('10.0.0.2:8093', `127.0.0.1:${secondPort}`);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map(
    (name) => `${name}_temp_path ${file(name)};`,
  );
  const main = `daemon off; master_process off; pid ${file('nginx.pid')}; events {}`;
  writeFileSync(file('nginx.conf'), `${main} http { access_log off; ${temporary.join(' ')}\n${site} }`);

  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const nginx = spawn('nginx', ['-c', file('nginx.conf'), '-e', 'stderr'], {
    env,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  await once(nginx, 'spawn');
  const exit = once(nginx, 'exit');
  // It writes this file once it listens.
  await vi.waitUntil(() => existsSync(file('nginx.pid')), 10_000);
  return {
    certificate: readFileSync(file('fullchain.pem'), 'utf8'),
    async stop() {
      nginx.kill();
      await exit;
    },
  };
}
