import { isUtf8 } from 'node:buffer';
import { Failure } from '../common/failure.js';
import { jsonLength } from '../common/json.js';
import { LIMITS } from '../common/limits.js';

// Clients refuse results over 1 MB, and a result is escaped twice on its way.
const WIRE_CHARACTERS = 950_000;

export interface ChunkRequest {
  base64?: boolean;
  offset?: number;
  length?: number;
}

export interface FileChunk {
  encoding: 'utf8' | 'base64';
  content: string;
  size: number;
  offset: number;
  length: number;
  truncated: boolean;
  nextOffset?: number;
}

function characterStart(bytes: Buffer, position: number, direction: 1 | -1): number {
  let boundary = position;
  while (((bytes[boundary] ?? 0) & 0xc0) === 0x80) boundary += direction;
  return boundary;
}

export function chunkOf(bytes: Buffer, request: ChunkRequest): FileChunk {
  const { offset: wanted = 0, length = LIMITS.fileChunkBytes } = request;
  const size = bytes.length;
  if (wanted > size)
    throw new Failure(
      'invalid_argument',
      `The offset ${wanted} is beyond the file's ${size} bytes.`,
      'Use nextOffset.',
    );
  const encoding = !request.base64 && isUtf8(bytes) ? 'utf8' : 'base64';
  const offset = encoding === 'utf8' ? characterStart(bytes, wanted, -1) : wanted;
  let end = Math.min(size, offset + Math.min(length, WIRE_CHARACTERS));
  for (;;) {
    if (encoding === 'utf8' && end < size)
      end = Math.max(characterStart(bytes, end, -1), characterStart(bytes, offset + 1, 1));
    const content = bytes.toString(encoding, offset, end);
    if (jsonLength(JSON.stringify(content)) <= WIRE_CHARACTERS) {
      return {
        encoding,
        content,
        size,
        offset,
        length: end - offset,
        truncated: end < size,
        nextOffset: end < size ? end : undefined,
      };
    }
    end = offset + Math.floor((end - offset) * 0.7);
  }
}
