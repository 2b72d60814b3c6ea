/**
 * WARC 1.1 records, each a gzip member of its own, so that any one can be read by its byte range.
 * warcio takes six times the CPU to write the same pages: 2.8 s against 0.46 s for PostgreSQL's manual.
 */
import { randomUUID } from 'node:crypto';
import { promisify } from 'node:util';
import { gunzipSync, gzip, gzipSync } from 'node:zlib';
import type { WebResponse } from '../../web/http/messages.ts';

// Higher levels take twice the time for a tenth less.
const GZIP_LEVEL = 3;
/** Handing a smaller record to the thread pool costs about as much as compressing it. */
const SMALL_RECORD_BYTES = 12_000;
/** For a small record, setting up zlib's usual tables is a third of the work, and saves no byte. */
const SMALL_MEM_LEVEL = 6;
const BLANK_LINE = '\r\n\r\n';

// The body is stored decoded, which the first three would contradict. Cookies are secrets.
const UNARCHIVED_HEADERS = new Set(['content-encoding', 'transfer-encoding', 'content-length', 'set-cookie']);

export const newRecordId = (): string => `<urn:uuid:${randomUUID()}>`;

export interface RecordHead {
  type: 'response' | 'conversion' | 'metadata' | 'warcinfo';
  at: number;
  contentType: string;
  id?: string;
  url?: string;
  refersTo?: string;
}

const oneLine = (text: string): string => text.replace(/[\r\n]/g, ' ');

function headerBlock(firstLine: string, fields: [string, string | number | undefined][]): Buffer {
  const lines = fields.filter(([, value]) => value !== undefined).map(([name, value]) => `${name}: ${value}`);
  return Buffer.from([firstLine, ...lines].map(oneLine).join('\r\n') + BLANK_LINE, 'latin1');
}

/** Makes a record's bytes into what is stored. */
export type Pack = (plain: Buffer) => Buffer;

const isSmall = (plain: Uint8Array): boolean => plain.length < SMALL_RECORD_BYTES;
const compress = (plain: Uint8Array): Buffer =>
  gzipSync(plain, { level: GZIP_LEVEL, memLevel: isSmall(plain) ? SMALL_MEM_LEVEL : undefined });

/** For a reading thread. What either leaves plain must go through `finishPacking`. */
export const compressIfSmall: Pack = (plain) => (isSmall(plain) ? compress(plain) : plain);
export const leavePlain: Pack = (plain) => plain;

const gzipInPool = promisify(gzip);

/** Compresses a record that is still plain: a large one on whichever core is free. */
export async function finishPacking(record: Uint8Array): Promise<Uint8Array> {
  if (record[0] === MEMBER_START[0]) return record;
  if (isSmall(record)) return compress(record);
  // Each chunk is a trip to the pool and back, and most records come to under a third.
  return gzipInPool(record, { level: GZIP_LEVEL, chunkSize: Math.ceil(record.length / 3) });
}

export function warcRecord(head: RecordHead, block: Uint8Array[], pack: Pack = compress): Buffer {
  const fields = headerBlock('WARC/1.1', [
    ['WARC-Type', head.type],
    ['WARC-Record-ID', head.id ?? newRecordId()],
    ['WARC-Date', new Date(head.at).toISOString()],
    ['WARC-Target-URI', head.url],
    ['WARC-Refers-To', head.refersTo],
    ['Content-Type', head.contentType],
    ['Content-Length', block.reduce((sum, part) => sum + part.length, 0)],
  ]);
  return pack(Buffer.concat([fields, ...block, Buffer.from(BLANK_LINE)]));
}

export type ArchivedResponse = Pick<WebResponse, 'status' | 'statusText' | 'headers'> & { body: Uint8Array };

export function responseRecord(
  head: Pick<RecordHead, 'id' | 'at' | 'url'>,
  response: ArchivedResponse,
  pack?: Pack,
): Buffer {
  const headers = response.headers.filter(([name]) => !UNARCHIVED_HEADERS.has(name));
  const statusLine = `HTTP/1.1 ${response.status} ${response.statusText}`;
  const httpHead = headerBlock(statusLine, [...headers, ['content-length', response.body.length]]);
  return warcRecord(
    { ...head, type: 'response', contentType: 'application/http;msgtype=response' },
    [httpHead, response.body],
    pack,
  );
}

export const jsonOf = (value: unknown): Buffer => Buffer.from(JSON.stringify(value));

type JsonHead = Omit<RecordHead, 'contentType'>;

export function jsonRecord(head: JsonHead, value: unknown, pack?: Pack): Buffer {
  return warcRecord({ ...head, contentType: 'application/json' }, [jsonOf(value)], pack);
}

/** Makes a record of one object from the JSON of two, neither of them empty. */
export function mergedJsonRecord(head: JsonHead, first: Buffer, second: Buffer, pack?: Pack): Buffer {
  const block = [first.subarray(0, -1), Buffer.from(','), second.subarray(1)];
  return warcRecord({ ...head, contentType: 'application/json' }, block, pack);
}

/** How zlib starts a gzip member. JSON has none of its control characters, even where it is stored uncompressed. */
const MEMBER_START = Buffer.from('1f8b080000000000', 'hex');

export const lastJsonRecord = (file: Buffer): Buffer => file.subarray(file.lastIndexOf(MEMBER_START));

/** Unpacks a record, and gives its block. Throws where the record is cut short or changed. */
export function blockOf(record: Uint8Array): Buffer {
  const bytes = gunzipSync(record);
  return bytes.subarray(bytes.indexOf(BLANK_LINE) + BLANK_LINE.length, -BLANK_LINE.length);
}

export const parseJsonRecord = <T>(record: Uint8Array): T => JSON.parse(blockOf(record).toString()) as T;

export function parseResponseRecord(record: Uint8Array): { contentType: string | undefined; body: Buffer } {
  const block = blockOf(record);
  const headEnd = block.indexOf(BLANK_LINE);
  const contentType = [...block.toString('latin1', 0, headEnd).matchAll(/\r\ncontent-type: ([^\r]+)/g)].at(-1)?.[1];
  return { contentType, body: block.subarray(headEnd + BLANK_LINE.length) };
}
