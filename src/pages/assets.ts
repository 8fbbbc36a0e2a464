import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import express, { type RequestHandler } from 'express';
import { hashOf } from '../common/hash.js';
import { memoized } from '../common/memoized.js';

const FOLDER = fileURLToPath(new URL('../../assets', import.meta.url));
const routes = new Map<string, string>();

export function serveAssets(): RequestHandler {
  return express.static(FOLDER, { index: false, maxAge: '1d' });
}

/** It changes with the file, so that no browser runs an old script on a new page. */
export function assetRoute(name: string): string {
  return memoized(routes, name, () => `/assets/${name}?v=${hashOf(readFileSync(join(FOLDER, name))).slice(0, 8)}`);
}
