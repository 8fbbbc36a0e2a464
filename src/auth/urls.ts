import { Injectable } from '@nestjs/common';
import type { Request } from 'express';
import { Settings } from '../settings/settings.js';

/** Every address that the server publishes. `publicUrl` wins over whatever a request says of itself. */
@Injectable()
export class Urls {
  constructor(private readonly settings: Settings) {}

  origin(request: Request): string {
    return this.settings.publicUrl || `${request.protocol}://${request.host}`;
  }

  endpoint(request: Request): string {
    return `${this.origin(request)}/mcp`;
  }

  isEndpoint(request: Request, url: string): boolean {
    const { origin, pathname = '' } = URL.parse(url) ?? {};
    return origin === URL.parse(this.origin(request))?.origin && /^\/mcp\/?$/.test(pathname);
  }

  challenge(request: Request, parameters: Record<string, string> = {}): string {
    const { auth, oauth } = this.settings;
    const metadata = auth &&
      oauth && {
        resource_metadata: `${this.origin(request)}/.well-known/oauth-protected-resource/mcp`,
      };
    const fields = Object.entries({ realm: 'ioBroker', ...metadata, ...parameters });
    return `Bearer ${fields.map(([name, value]) => `${name}="${value.replace(/[^ -~]|["\\]/g, '')}"`).join(', ')}`;
  }
}
