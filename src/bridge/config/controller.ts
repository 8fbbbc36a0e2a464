import { stripVTControlCharacters } from 'node:util';
import { Failure } from '../../common/failure.js';
import { LIMITS } from '../../common/limits.js';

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
  const hint = 'Write it like https://home.example or http://192.168.1.20:8093.';
  if (!url)
    throw new Failure('invalid_argument', 'The address is not a URL that starts with http:// or https://.', hint);
  if (url.username || url.password)
    throw new Failure('invalid_argument', 'The address holds a user name or password.', 'Use a token instead.');
  const path = url.pathname.replace(/\/+$/, '').replace(/\/mcp$/i, '');
  return `${url.origin}${path}/mcp${url.search}`;
}

export function readToken(text: string): string {
  const token = text.trim().replace(/^bearer\s+/i, '');
  if (/^[!-~]*$/.test(token)) return token;
  throw new Failure('invalid_argument', 'The token holds spaces or special characters.', 'Copy it again.');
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
  const message = `A name has 1 to ${LIMITS.controllerNameCharacters} characters.`;
  throw new Failure('invalid_argument', message, 'Name the building, such as "Office".');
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
