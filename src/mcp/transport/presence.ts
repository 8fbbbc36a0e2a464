import { Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import { LRUCache } from 'lru-cache';
import type { Caller, Origin } from '../../access/caller.js';
import { NO_SIGN_IN } from '../../auth/token-verifiers.js';
import { hashOf } from '../../common/hash.js';
import { textOf } from '../../common/json.js';
import { isGone } from '../../common/responses.js';

const VISITORS_KEPT = 200;
const RECENT_MS = 60 * 60_000;

export interface Visitor {
  user: string;
  client: string;
  /** What the client calls itself. */
  program: string;
  address: string;
  lastSeen: number;
  /** Its requests and streams that are open now. */
  open: number;
}

interface Introduction {
  params?: { clientInfo?: { name?: unknown }; _meta?: Record<string, { name?: unknown } | undefined> };
}

/** What the client calls itself, where this request says so. */
export function programIn({ body }: Request): string {
  const { params } = (body ?? {}) as Introduction;
  return textOf((params?.clientInfo ?? params?._meta?.['io.modelcontextprotocol/clientInfo'])?.name).slice(0, 100);
}

/** A hosted client's address changes from call to call, so it counts only where there is no credential. */
export function originOf({ credential }: Caller, program: string, { ip: address = '' }: Request): Origin {
  const key = hashOf(JSON.stringify([credential, program, credential === NO_SIGN_IN && address])).slice(0, 16);
  return { program, address, key };
}

/** Who has used this process lately. Stateless clients have no session to count. */
@Injectable()
export class Presence {
  private readonly visitors = new LRUCache<string, Visitor>({ max: VISITORS_KEPT });

  note({ user, client }: Caller, request: Request, response: Response): void {
    const address = request.ip ?? '';
    const key = `${user} ${address} ${client}`;
    const visitor = this.visitors.get(key) ?? { user, client, program: '', address, lastSeen: 0, open: 0 };
    visitor.program = programIn(request) || visitor.program;

    this.visitors.set(key, visitor);

    if (isGone(response)) return;
    visitor.open++;
    response.once('close', () => Object.assign(visitor, { open: visitor.open - 1, lastSeen: Date.now() }));
  }

  recent(): Visitor[] {
    return [...this.visitors.values()].filter(({ open, lastSeen }) => open > 0 || lastSeen > Date.now() - RECENT_MS);
  }
}
