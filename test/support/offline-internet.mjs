// Preloaded into the server: names and documents come from the file in the URL's query, and nothing leaves the process.
import dns from 'node:dns/promises';
import { appendFileSync, readFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { isIP } from 'node:net';

const file = new URL(import.meta.url).searchParams.get('file');
const { names, documents } = JSON.parse(readFileSync(file, 'utf8'));

dns.lookup = async (name) => (isIP(name) ? [name] : (names[name] ?? [])).map((address) => ({ address }));
syncBuiltinESMExports();

globalThis.fetch = async (input) => {
  const { url } = new Request(input);
  appendFileSync(`${file}.fetched`, `${url}\n`);
  return url in documents ? Response.json(documents[url]) : new Response(null, { status: 404 });
};
appendFileSync(`${file}.fetched`, '');
