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

// Browsers have it only since 2024.
URL.parse ??= (text): URL | null => {
  try {
    return new URL(text);
  } catch {
    return null;
  }
};
