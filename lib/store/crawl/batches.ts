/**
 * A batch is one `.warc.gz`: for each fetched page a response record and a conversion record with its text, and last
 * a metadata record, the manifest, from which everything that follows the commit can be written again.
 */

import type { Blobs } from '../../backend/blobs.ts';
import type { PageReferences } from '../../extract/page/references.ts';
import type { Section } from '../../extract/page/sections.ts';
import type { Fields } from '../../model.ts';
import { decodeBlob, readWholeBlob } from '../blobs.ts';
import { archiveFolder, hostKey, ordinal } from '../keys.ts';
import type { HistoryEntry } from './history.ts';
import type { OffersByHost } from './inbox.ts';
import type { IndexLogEntry } from './index-log.ts';
import type { Reservation } from './page-budget.ts';
import type { PageRow } from './pages.ts';
import type { SeedRedirect } from './settings.ts';
import { blockOf, jsonRecord, lastJsonRecord, parseJsonRecord, parseResponseRecord } from './warc.ts';

export type Span = [offset: number, length: number];
export type BatchName = { crawlId: string; host: string; batch: number };
export type BatchPointer = { blob: string; manifest: Span };

/** One version of a page. */
export type StoredContent = {
  blob: string;
  response: Span;
  text: Span;
  /** From 1. An error page that answers 200 is archived as 0, and is no version. */
  version: number;
  run: number;
  at: number;
  title: string;
  mediaType: string;
  fields?: Fields;
  /** Of its title, fields and main content as stored. */
  hash: string;
  /** Of the same, less what changes by itself. A page has none until a fetch of it has differed. */
  stableHash?: string;
  /** The duplicate hash: pages that share it count as copies of one another. */
  likeness?: string;
  characters: number;
  /** Its HTML has no closing tags, so their absence does not mean that an answer was cut off. */
  unclosed?: boolean;
  /** Names the extractor and the settings that it was read with. */
  readerMark: string;
  /** `keep_days` has let it go, and its records can no longer be read. */
  expired?: boolean;
  /** Its records were found damaged, so the next fetch stores the page again, changed or not. */
  damaged?: boolean;
};

/** The body of a page's conversion record. */
export interface PageText {
  title: string;
  headings: string[];
  text: string;
  markdown: string;
  /** Format 1 has none. `readDocument` gives them for any page. */
  sections?: Section[];
  links: string[];
  /** Format 1 has none, and these may be out of date: see `links.ts`. */
  references?: PageReferences;
  /** Missing where the page has none. */
  fields?: Fields;
}

export interface Manifest extends BatchName {
  format: number;
  at: number;
  run: number;
  /** Every row that the batch made or changed, whole. */
  rows: PageRow[];
  /** The keys of the rows that the search index must take, or drop. */
  documents: string[];
  originals: [duplicateHash: string, url: string][];
  history: HistoryEntry[];
  /** Earlier entries, whose versions a compaction has moved or let go. They are no news. */
  repointed?: HistoryEntry[];
  /** New entries, or those that a compaction has repointed. Format 1 has none. */
  indexLog?: IndexLogEntry[];
  /** Files that nothing names any more once this batch is committed. */
  dropBlobs: string[];
  enqueued: { from: number; urlKeys: string[] };
  spentSegments: number[];
  readEntries: string[];
  /** The links that go to other hosts' inboxes. */
  outbox: OffersByHost;
  seedRedirects: SeedRedirect[];
  budget?: { hold: Reservation; used: number };
}

export interface BatchFile {
  blob: string;
  records: Uint8Array[];
  bytes: number;
}

export const batchFolder = ({ crawlId, host }: Omit<BatchName, 'batch'>): string =>
  `${archiveFolder(crawlId)}batches/${hostKey(host)}/`;

export const hostKeyOfFile = (blob: string): string => blob.split('/').at(-2) ?? '';

/** Starts a batch's file. Its name has the fence, so a worker that lost its lease cannot overwrite its successor's. */
export function startBatchFile(name: BatchName, fence: number): BatchFile {
  const blob = `${batchFolder(name)}${ordinal(name.batch)}-${fence}.warc.gz`;
  return { blob, records: [], bytes: 0 };
}

export function addRecord(file: BatchFile, record: Uint8Array): Span {
  file.records.push(record);
  file.bytes += record.length;
  return [file.bytes - record.length, record.length];
}

export async function writeBatch(blobs: Blobs, file: BatchFile, manifest: Manifest): Promise<BatchPointer> {
  const span = addRecord(file, jsonRecord({ type: 'metadata', at: manifest.at }, manifest));
  await blobs.put(file.blob, Buffer.concat(file.records));
  return { blob: file.blob, manifest: span };
}

async function readSpan<T>(
  blobs: Blobs,
  blob: string,
  [offset, length]: Span,
  parse: (record: Buffer) => T,
): Promise<T> {
  const record = await readWholeBlob(blobs, blob, { offset, length });
  return decodeBlob(blob, () => parse(record));
}

export async function readManifest(blobs: Blobs, pointer: BatchPointer): Promise<Manifest> {
  return readSpan(blobs, pointer.blob, pointer.manifest, parseJsonRecord<Manifest>);
}

/** Of a whole file, without a pointer. */
export const manifestOf = (bytes: Buffer): Manifest => parseJsonRecord<Manifest>(lastJsonRecord(bytes));

export async function readPageText(blobs: Blobs, content: StoredContent): Promise<PageText> {
  return readSpan(blobs, content.blob, content.text, parseJsonRecord<PageText>);
}

export async function readResponse(
  blobs: Blobs,
  content: StoredContent,
): Promise<ReturnType<typeof parseResponseRecord>> {
  return readSpan(blobs, content.blob, content.response, parseResponseRecord);
}

/** Reads one of a version's records as it is stored, and checks it against its gzip checksum. */
export function readRecord(blobs: Blobs, content: StoredContent, which: 'response' | 'text'): Promise<Buffer> {
  return readSpan(blobs, content.blob, content[which], (record) => {
    blockOf(record);
    return record;
  });
}

export interface OpenBatch {
  manifest: Manifest;
  textOf(content: StoredContent): Promise<PageText>;
}

/** Reads a whole batch in one request, for a reader that wants most of its pages. */
export async function openBatch(blobs: Blobs, pointer: BatchPointer): Promise<OpenBatch> {
  const bytes = await readWholeBlob(blobs, pointer.blob);
  const parse = <T>([offset, length]: Span): T =>
    decodeBlob(pointer.blob, () => parseJsonRecord<T>(bytes.subarray(offset, offset + length)));
  return {
    manifest: parse<Manifest>(pointer.manifest),
    textOf: async (content) => (content.blob === pointer.blob ? parse(content.text) : readPageText(blobs, content)),
  };
}
