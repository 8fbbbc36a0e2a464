import { Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import type { Caller } from '../../access/caller.js';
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

/** Who has used this process lately. Stateless clients have no session to count. */
@Injectable()
export class Presence {
  private readonly visitors = new Map<string, Visitor>();

  note({ user, client }: Caller, request: Request, response: Response): void {
    const address = request.ip ?? '';
    const key = `${user} ${address} ${client}`;
    const visitor = this.visitors.get(key) ?? { user, client, program: '', address, lastSeen: 0, open: 0 };
    const { params } = (request.body ?? {}) as Introduction;
    const name = (params?.clientInfo ?? params?._meta?.['io.modelcontextprotocol/clientInfo'])?.name;
    if (typeof name === 'string') visitor.program = name.slice(0, 100);
    this.visitors.delete(key);
    this.visitors.set(key, visitor);
    if (this.visitors.size > VISITORS_KEPT) this.visitors.delete(this.visitors.keys().next().value!);
    if (isGone(response)) return;
    visitor.open++;
    response.once('close', () => Object.assign(visitor, { open: visitor.open - 1, lastSeen: Date.now() }));
  }

  recent(): Visitor[] {
    return [...this.visitors.values()]
      .filter(({ open, lastSeen }) => open > 0 || lastSeen > Date.now() - RECENT_MS)
      .reverse();
  }
}
