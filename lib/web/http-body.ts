import { brokeOff, RequestFailure } from './failure.ts';
import { headerTokens } from './headers.ts';
import type { Head } from './http-head.ts';
import type { Wire } from './wire.ts';

const MAX_CHUNK_LINE_BYTES = 16 * 1024;

/** How the body's end is known: by its length, by a last chunk, or only by the connection's closing. */
export type Framing = number | 'chunked' | 'close';

export interface Bytes {
  bytes: Buffer;
  /** There was more than the limit, and `bytes` holds just the limit. */
  overflowed: boolean;
}

/** RFC 9112, section 6.3. As in browsers, a length that is no number is ignored, and two that differ are an error. */
export function framingOf(head: Head): Framing {
  if (head.status === 204 || head.status === 304) return 0;
  if (headerTokens(head, 'transfer-encoding').includes('chunked')) return 'chunked';
  const lengths = headerTokens(head, 'content-length').filter((token) => /^\d+$/.test(token));
  const [length, other] = new Set(lengths.map(Number));
  if (other !== undefined) throw new RequestFailure('unreadable', 'The answer gives two different Content-Lengths');
  return length ?? 'close';
}

/** The body as sent, still under its content codings. */
export async function readBody(wire: Wire, framing: Framing, maxBytes: number): Promise<Bytes> {
  // One growing buffer: a list of pieces would take a hundred times the body's size where they come a byte at a time.
  let buffer = Buffer.alloc(0);
  let size = 0;

  /** False where the connection closed first. Stops one byte past the limit. */
  async function append(length: number): Promise<boolean> {
    const end = Math.min(size + length, maxBytes + 1);
    while (size < end) {
      const piece = await wire.read(end - size);
      if (!piece) return false;
      if (size + piece.length > buffer.length) {
        const ceiling = framing === 'chunked' ? maxBytes + 1 : end;
        buffer = Buffer.concat([buffer], Math.min(Math.max(size + piece.length, size * 2), ceiling));
      }
      size += piece.copy(buffer, size);
    }
    return true;
  }

  if (framing === 'close') await append(Number.POSITIVE_INFINITY);
  else if (framing !== 'chunked') {
    if (!(await append(framing))) throw brokeOff();
  } else {
    while (size <= maxBytes) {
      const length = await nextChunkLength(wire);
      if (length === 0) break;
      if (!(await append(length))) throw brokeOff();
    }
  }
  return { bytes: buffer.subarray(0, Math.min(size, maxBytes)), overflowed: size > maxBytes };
}

/** Skips the line end of the chunk before, and the trailers after the last. */
async function nextChunkLength(wire: Wire): Promise<number> {
  let line = await wire.line(MAX_CHUNK_LINE_BYTES);
  if (line === '') line = await wire.line(MAX_CHUNK_LINE_BYTES);
  if (line === undefined) throw brokeOff();
  if (!/^[\da-f]+[ \t]*(?:;|$)/i.test(line)) {
    throw new RequestFailure('connection', 'The body broke off at a malformed chunk');
  }
  const length = Number.parseInt(line, 16);
  while (length === 0 && line) line = await wire.line(MAX_CHUNK_LINE_BYTES);
  return length;
}
