const BITS = 4096;

function bitAt(text: string, index: number): number {
  const trigram = (text.charCodeAt(index) << 16) ^ (text.charCodeAt(index + 1) << 8) ^ text.charCodeAt(index + 2);
  return Math.imul(trigram, 0x9e_37_79_b1) >>> (32 - Math.log2(BITS));
}

/** A Bloom filter of the three-letter runs in some texts: it can tell that a word occurs in none of them. */
export class Trigrams {
  private readonly bits = new Uint8Array(BITS / 8);

  constructor(texts: Iterable<string>) {
    for (const text of texts) {
      for (let index = 0; index + 3 <= text.length; index++) {
        const bit = bitAt(text, index);
        this.bits[bit >> 3]! |= 1 << (bit & 7);
      }
    }
  }

  mayContain(word: string): boolean {
    for (let index = 0; index + 3 <= word.length; index++) {
      const bit = bitAt(word, index);
      if ((this.bits[bit >> 3]! & (1 << (bit & 7))) === 0) return false;
    }
    return true;
  }
}
