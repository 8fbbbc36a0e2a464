import { readFile } from 'node:fs/promises';

/** The MCP Apps and their built pages. They are not listed: a client finds each through the tool that names it. */
const PAGES = { 'ui://iobroker/chart.html': new URL('../../../dist/chart.html', import.meta.url) };

export type AppUri = keyof typeof PAGES;

export function isApp(uri: string): uri is AppUri {
  return Object.hasOwn(PAGES, uri);
}

export async function readApp(uri: AppUri): Promise<{ uri: string; mimeType: string; text: string; _meta: object }> {
  const text = await readFile(PAGES[uri], 'utf8');
  return { uri, mimeType: 'text/html;profile=mcp-app', text, _meta: { ui: { prefersBorder: true } } };
}
