import { isIP as hasIpForm } from 'class-validator';

// What the server's checks take from Node, for a browser.

export function isIP(text: string): number {
  if (hasIpForm(text, 4)) return 4;
  const address = text.replace(/%[\da-z.:-]+$/i, '');
  return !address.includes('%') && hasIpForm(address, 6) ? 6 : 0;
}

/** No check of a setting asks for them. */
export function networkInterfaces(): object {
  return {};
}

/** In place of `URL.parse`. Chromium takes host names that Node refuses: with a space, or with broken Punycode. */
export function parseUrl(text: string): URL | null {
  try {
    const url = new URL(text);
    if (!url.protocol.startsWith('http')) return url;
    // It decodes Punycode only in a name that is not all ASCII.
    if (url.hostname.includes('xn--') && !new URL(`http://ü.${url.hostname}`).hostname) return null;
    return url.hostname.includes('%20') ? null : url;
  } catch {
    return null;
  }
}
