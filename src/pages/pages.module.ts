import { fileURLToPath } from 'node:url';
import { Global, Module } from '@nestjs/common';
import express, { type RequestHandler } from 'express';
import { Pages } from './pages.js';

export function serveAssets(): RequestHandler {
  return express.static(fileURLToPath(new URL('../../assets', import.meta.url)), { index: false, maxAge: '1d' });
}

@Global()
@Module({ providers: [Pages], exports: [Pages] })
export class PagesModule {}
