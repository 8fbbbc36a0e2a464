import { Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import { LRUCache } from 'lru-cache';
import type { Caller, Origin } from '../../access/caller.js';
import { NO_SIGN_IN } from '../../auth/token-verifiers.js';
import { hashOf } from '../../common/hash.js';
import { textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { memoized } from '../../common/memoized.js';
import { isGone } from '../../common/responses.js';

const SESSION_HEADER = 'mcp-session-id';
const VISITORS_KEPT = 2 * LIMITS.sessions;
const RECENT_MS = 60 * 60_000;

export interface Visitor {
  user: string;
  client: string;
  /** What the client calls itself. */
  program: string;
  address: string;
  firstSeen: number;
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
  private readonly programs = new LRUCache<string, string>({ max: VISITORS_KEPT });

  note({ user, client }: Caller, request: Request, response: Response): void {
    const [address, session, now] = [request.ip ?? '', request.header(SESSION_HEADER), Date.now()];
    const program = (session && this.programs.get(session)) || programIn(request);
    const visitor = memoized(this.visitors, JSON.stringify([user, client, address, program, session]), () => ({
      user,
      client,
      program,
      address,
      firstSeen: now,
      lastSeen: now,
      open: 0,
    }));
    if (isGone(response)) return;
    visitor.open++;
    response.once('close', () => Object.assign(visitor, { open: visitor.open - 1, lastSeen: Date.now() }));
    // A session's program is named only in the request that opens it.
    response.once('finish', () => {
      const opened = !session && textOf(response.getHeader(SESSION_HEADER));
      if (opened) this.programs.set(opened, program);
    });
  }

  /** Each that is connected now. Of the others, and some open a session for each call, one for each program. */
  recent(): Visitor[] {
    const lately = [...this.visitors.values()].filter(
      ({ open, lastSeen }) => open > 0 || lastSeen > Date.now() - RECENT_MS,
    );
    const alike = Map.groupBy(lately, ({ user, client, address, program }) =>
      JSON.stringify([user, client, address, program]),
    );
    return [...alike.values()].flatMap((visits) => {
      const connected = visits.filter(({ open }) => open > 0);
      const firstSeen = Math.min(...visits.map((visit) => visit.firstSeen));
      return connected.length > 0 ? connected : [{ ...visits[0]!, firstSeen }];
    });
  }
}
