import type { Wording } from '../../i18n/wording.js';
import { SLOTS } from '../capabilities/index.js';
import type { Link, Point } from '../slots/slot.js';
import type { DeviceType } from './device-types.js';

/** That one state fills one slot. */
export interface Claim {
  slot: string;
  side: 'command' | 'status';
  point: Point;
  /** What it makes of its thing, where that is more than the slot says. */
  type?: DeviceType;
  reason: Wording;
  /** It rests on the adapter's dialect, not on a role. */
  isByDialect?: true;
}

/** States that together make at most one thing that takes commands. */
export interface Part {
  id: string;
  stem?: string;
  twinIds?: string[];
  claims: Claim[];
}

export function partKey({ id, stem }: Pick<Part, 'id' | 'stem'>): string {
  return stem === undefined ? id : `${id}\n${stem}`;
}

/** The first claim to each side of a slot holds. */
export function linksFrom(claims: Claim[]): Record<string, Link> {
  const links: Record<string, Link> = {};
  for (const { slot, side, point } of claims) {
    const link = (links[slot] ??= { slot: SLOTS.get(slot)! });
    if (!link[side]) link[side] = point;
    else if (link.slot.collects) (link.further ??= []).push(point);
  }
  return links;
}
