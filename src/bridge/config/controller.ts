import { stripVTControlCharacters } from 'node:util';
import { LIMITS } from '../../common/limits.js';
import { wording } from '../../i18n/wording.js';
import { badInput } from '../problem.js';

export interface Controller {
  id: string;
  name: string;
  url: string;
  token: string;
  /** SHA-256 of the one certificate that a person has accepted for it. */
  fingerprint?: string;
}

export const FINGERPRINT = /^[\dA-F]{2}(?::[\dA-F]{2}){31}$/;
/** Anything shorter also occurs in ordinary text. */
const RECOGNISABLE_TOKEN_LENGTH = 8;

// No message here quotes its input, which may be a token in the wrong field.

export function readUrl(text: string): string {
  const url = /^https?:\/\//i.test(text.trim()) && URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (!url) throw badInput('url', wording('bridge.why.noUrl'), 'bridge.do.writeUrl');
  if (url.username || url.password) throw badInput('url', wording('bridge.why.passwordInUrl'), 'bridge.do.useToken');
  const path = url.pathname.replace(/\/+$/, '').replace(/\/mcp$/i, '');
  return `${url.origin}${path}/mcp${url.search}`;
}

export function readToken(text: string): string {
  const token = text.trim().replace(/^bearer\s+/i, '');
  if (/^[!-~]*$/.test(token)) return token;
  throw badInput('token', wording('bridge.why.oddToken'), 'bridge.do.copyToken');
}

export function tidy(name: string): string {
  return stripVTControlCharacters(name)
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
}

export function readName(text: string): string {
  const name = tidy(text);
  if (name && name.length <= LIMITS.controllerNameCharacters) return name;
  const why = wording('bridge.why.nameLength', { most: LIMITS.controllerNameCharacters });
  throw badInput('name', why, 'bridge.do.nameBuilding');
}

export function originOf(url: string): string {
  return new URL(url).origin;
}

export function withoutToken(text: string, { token }: Controller): string {
  return token.length < RECOGNISABLE_TOKEN_LENGTH ? text : text.replaceAll(token, '[token]');
}

/** What may be shown of a controller. */
export function present(controller: Controller): { name: string; url: string; pinned: boolean } {
  return {
    name: withoutToken(tidy(controller.name), controller),
    url: withoutToken(controller.url, controller),
    pinned: controller.fingerprint !== undefined,
  };
}
