/**
 * Node's parser, even its lenient one, gives up on answers that every browser reads: a header line with no colon or a
 * space in its name, a repeated or garbled Content-Length, stray bytes after the body. So HTTP/1.1 is read here.
 */
import { isUtf8 } from 'node:buffer';
import type { WebResponse } from './client.ts';
import { escapeByte } from './escapes.ts';
import { brokeOff, RequestFailure } from './failure.ts';
import { headerOf, headersOf, headerTokens } from './headers.ts';
import type { Wire } from './wire.ts';

/** Chrome's limit. Interim answers count towards it. */
export const MAX_HEADER_BYTES = 256 * 1024;

const STATUS_LINE = /^.{0,4}HTTP\/(\d(?:\.\d)?)[ \t]+([1-9]\d\d)(?!\d)(.*)$/is;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;

export interface Head extends Omit<WebResponse, 'kind' | 'body'> {
  /** Whether the server will take another request on this connection. */
  persistent: boolean;
}

/** The head of the final answer, past any `100 Continue` or `103 Early Hints`. */
export async function readHead(wire: Wire): Promise<Head> {
  for (;;) {
    const first = await nextLine(wire);
    if (first === '') continue;
    const [, version, code, reason = ''] = STATUS_LINE.exec(first) ?? [];
    if (!code) throw new RequestFailure('unreadable', 'The answer is not HTTP');
    const status = Number(code);
    if (status === 101) throw new RequestFailure('unreadable', 'The server switched to a protocol other than HTTP');

    const fields = { headers: await readHeaders(wire) };
    if (status < 200) continue;
    const connection = headerTokens(fields, 'connection');
    return {
      status,
      statusText: clean(reason),
      headers: fields.headers,
      contentType: headersOf(fields, 'content-type').findLast(Boolean) ?? null,
      location: decodeLocation(headerOf(fields, 'location')),
      persistent: !connection.includes('close') && (version === '1.1' || connection.includes('keep-alive')),
    };
  }
}

async function readHeaders(wire: Wire): Promise<Head['headers']> {
  const lines: string[] = [];
  for (let line = await nextLine(wire); line !== ''; line = await nextLine(wire)) {
    const isFolded = /^[ \t]/.test(line) && lines.length > 0;
    lines.push(isFolded ? `${lines.pop()} ${clean(line)}` : line);
  }
  return lines.flatMap((line): Head['headers'] => {
    const colon = line.indexOf(':');
    const name = line.slice(0, Math.max(colon, 0)).trim();
    return HEADER_NAME.test(name) ? [[name.toLowerCase(), clean(line.slice(colon + 1))]] : [];
  });
}

async function nextLine(wire: Wire): Promise<string> {
  const line = await wire.line(MAX_HEADER_BYTES);
  if (line === undefined) throw brokeOff();
  if (wire.bytesRead() > MAX_HEADER_BYTES) {
    throw new RequestFailure('unreadable', `The answer's headers are over the limit of ${MAX_HEADER_BYTES} bytes`);
  }
  return line;
}

/** Control bytes go, so that a value is safe to send back or to archive. `trim` would also take 0xA0, the end of `à`. */
function clean(value: string): string {
  return value.replace(/[^ -~\x80-\xff]/g, ' ').replace(/^ +|(?<! ) +$/g, '');
}

/** Bytes that are not UTF-8 are escaped, so that the server gets back just what it sent. */
function decodeLocation(value: string | null): string | null {
  if (!value) return null;
  const bytes = Buffer.from(value, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : value.replace(/[\x80-\xff]/g, (byte) => escapeByte(byte.charCodeAt(0)));
}
