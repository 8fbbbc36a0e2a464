import { abbreviate } from './text.js';

/** A short line of what strangers wrote, without markup and without the characters that people cannot see. */
export function outsideText(value: unknown, length: number = 120): string | undefined {
  const text = typeof value === 'string' ? value.slice(0, 10 * length) : '';
  const plain = text.replace(/<\/?[a-z][^<>]*>|[\p{Cc}\s]+/giu, ' ').replace(/\p{Cf}/gu, '');
  return abbreviate(plain.replace(/ +/g, ' ').trim(), length) || undefined;
}
