import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { WARCParser } from 'warcio';
import {
  compressIfSmall,
  finishPacking,
  jsonRecord,
  leavePlain,
  parseJsonRecord,
  parseResponseRecord,
  responseRecord,
} from '../../../lib/store/crawl/warc.ts';
import { response } from '../../host/responses.ts';

const HEAD = { url: 'https://example.com/a?b', at: Date.UTC(2025, 0, 2), id: '<urn:uuid:1>' };
const BODY = Buffer.from('\r\n\r\nWARC/1.1\r\n\r\n\xff\x00\r\n\r\n', 'latin1');

async function readIndependently(...records: Buffer[]) {
  const read = [];
  for await (const record of new WARCParser([Buffer.concat(records)])) {
    const body = Buffer.from(await record.readFully(true));
    const headers = Object.fromEntries(record.httpHeaders?.headers ?? []);
    const { warcType: type, warcTargetURI: url, warcDate: date } = record;
    read.push({ type, url, date, refersTo: record.warcHeader('WARC-Refers-To'), headers, body });
  }
  return read;
}

it('writes records that another WARC reader reads, whatever their bodies hold', async () => {
  const records = await readIndependently(
    responseRecord(HEAD, response(200, {}, BODY)),
    jsonRecord({ type: 'conversion', at: HEAD.at, url: HEAD.url, refersTo: HEAD.id }, 'größer'),
  );
  expect(records).toMatchObject([
    { type: 'response', url: HEAD.url, date: '2025-01-02T00:00:00.000Z', body: BODY },
    { type: 'conversion', refersTo: HEAD.id, body: Buffer.from('"größer"') },
  ]);
});

it('archives no cookie, no header that the decoded body would contradict, and no smuggled line', async () => {
  const served = { 'set-cookie': 'a=b', 'content-encoding': 'gzip', 'content-length': '1', etag: 'x\r\nforged: 1' };
  const [record] = await readIndependently(responseRecord(HEAD, response(200, served, 'four')));
  expect(record?.headers).toEqual({ etag: 'x  forged: 1', 'content-length': '4' });
});

it.each([BODY, Buffer.alloc(0)])('reads a response back byte for byte (%#)', (body) => {
  const contentType = 'text/plain; charset=latin1';
  const record = responseRecord(HEAD, response(200, { 'content-type': contentType }, body));
  expect(parseResponseRecord(record)).toEqual({ contentType, body });
});

it('of two types the last counts, as it did when the page was fetched', () => {
  const headers = ['text/html', 'text/html; charset=koi8-r', ''].map((type): [string, string] => [
    'content-type',
    type,
  ]);
  const record = responseRecord({ at: 0 }, { status: 200, statusText: 'OK', headers, body: Buffer.alloc(0) });
  expect(parseResponseRecord(record).contentType).toBe('text/html; charset=koi8-r');
});

it('reads JSON back, half a surrogate pair included', () => {
  expect(parseJsonRecord(jsonRecord({ type: 'metadata', at: 0 }, ['\ud800']))).toEqual(['\ud800']);
});

it.each([10, 100_000])('a record of %d bytes is the same, whichever thread compresses it', async (length) => {
  const value = 'word '.repeat(length / 5);
  const head = { type: 'conversion', at: 0, id: HEAD.id };
  for (const pack of [compressIfSmall, leavePlain]) {
    const packed = await finishPacking(jsonRecord(head, value, pack));
    expect(gunzipSync(packed)).toEqual(gunzipSync(jsonRecord(head, value)));
    expect(parseJsonRecord(packed)).toBe(value);
  }
});
