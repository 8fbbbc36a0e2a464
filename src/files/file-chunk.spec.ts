import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { chunkOf, type ChunkRequest } from './file-chunk.js';

function chunksOf(bytes: Buffer, request: ChunkRequest) {
  const chunks = [chunkOf(bytes, request)];
  while (chunks.at(-1)!.truncated) chunks.push(chunkOf(bytes, { ...request, offset: chunks.at(-1)!.nextOffset }));
  return chunks;
}

const lengths = fc.integer({ min: 1, max: 9 });

it('splits no character and loses none, whatever the length', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), lengths, (text, length) => {
      const contents = chunksOf(Buffer.from(text), { length }).map(({ content }) => content);
      expect(contents.join('')).toBe(text);
    }),
  );
});

it('gives any bytes back exactly', () => {
  fc.assert(
    fc.property(fc.uint8Array(), lengths, fc.boolean(), (bytes, length, base64) => {
      const chunks = chunksOf(Buffer.from(bytes), { length, base64 });
      expect(Buffer.concat(chunks.map(({ content, encoding }) => Buffer.from(content, encoding)))).toEqual(
        Buffer.from(bytes),
      );
    }),
  );
});

it('moves an offset inside a character back to its start', () => {
  expect(chunkOf(Buffer.from('a😀b'), { offset: 3 })).toMatchObject({ content: '😀b', offset: 1, length: 5 });
});

it("stays under a client's 1 MB even where escaping swells the text", () => {
  const chunks = chunksOf(Buffer.alloc(600_000, '"'), { length: 5_000_000 });
  for (const chunk of chunks) expect(JSON.stringify(JSON.stringify(chunk)).length).toBeLessThan(1_000_000);
  expect(chunks.reduce((sum, { length }) => sum + length, 0)).toBe(600_000);
});
