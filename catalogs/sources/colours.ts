import type { Command } from '../model.js';
import { type Message, passes, type Send, type Tests } from './messages.js';

/** Red, green, blue and white from 0 to 255, hue in degrees, saturation in percent, CIE x and y, or a temperature. */
export type Colour = Partial<Record<'r' | 'g' | 'b' | 'w' | 'h' | 's' | 'x' | 'y' | 'temperature', number>>;

export function fromHex(text: unknown): Colour {
  const [r, g, b, w] = (String(text).match(/[\da-f]{2}/gi) ?? []).map((pair) => parseInt(pair, 16));
  return { r, g, b, w };
}

/** A part that is not sent stays as it was, which may be anything. */
const LOOKS = {
  white({ r, g, b, w = 0, h, s, x, y, temperature }: Colour): boolean {
    if (s !== undefined) return s <= 15;
    if (x !== undefined && y !== undefined) return Math.hypot(x - 0.32, y - 0.33) < 0.05;
    if (r !== undefined && g !== undefined && b !== undefined)
      return Math.max(r, g, b) - Math.min(r, g, b) <= 40 && Math.max(r, w) >= 200;
    return temperature !== undefined && (r ?? g ?? b ?? h ?? x ?? y) === undefined;
  },
  red({ r, g, b, w = 0, h, s, x, y, temperature }: Colour): boolean {
    if (temperature !== undefined) return false;
    if (h !== undefined && s !== undefined) return (h <= 5 || h >= 355) && s >= 90;
    if (x !== undefined && y !== undefined) return x >= 0.6 && y <= 0.35;
    return r !== undefined && g !== undefined && b !== undefined && r >= 200 && Math.max(g, b, w) <= 20;
  },
};

export function colourCommands(
  send: Send,
  colourIn: (message: Message) => Colour | undefined,
  harmless: Tests,
): Command[] {
  return Object.entries(LOOKS).map(([color, looksRight]) => ({
    set: { color },
    isDoneBy(writes) {
      const parts = writes
        .flatMap(send)
        .filter((message) => !passes(harmless, message))
        .map(colourIn);
      return !parts.includes(undefined) && looksRight(Object.assign({}, ...parts) as Colour);
    },
  }));
}
