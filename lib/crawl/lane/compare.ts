/**
 * Compares a page that was just read with its stored version, where their hashes differ. Most pages never come to that, so
 * a version's stable hash is first worked out here.
 */
import type { FetchedPage, PageFetch } from '../../host/fetch.ts';
import type { ReadPage } from '../../reader/reader.ts';
import { isSameVersion } from '../../reader/stable-hash.ts';
import { unlessDamaged } from '../../store/blobs.ts';
import { readRecord, readResponse, type StoredContent } from '../../store/crawl/batches.ts';
import type { RowKind } from '../../store/crawl/pages.ts';
import type { Read } from '../fetch-outcome.ts';
import type { RowFetch } from './fetch-row.ts';

interface Comparison {
  context: RowFetch['context'];
  read: PageFetch<RowKind>['read'];
  fetched: FetchedPage<RowKind>;
  content: StoredContent;
}

/** Works out the stable hash of the text that was stored. */
async function hashStoredText({ context, read, fetched, content }: Comparison): Promise<string | undefined> {
  const body = await unlessDamaged(readRecord(context.runtime.backend.blobs, content, 'text'));
  if (!body) return undefined;
  const response = { ...fetched.response, body };
  const stored = await context.reader.read({ as: 'stored-text', url: read.url, at: fetched.at, response });
  return stored.kind === 'stored-text' ? stored.stableHash : undefined;
}

/** Works out the stable hash of the body that was stored, as today's extractor and selectors read it. */
async function hashStoredBody({ context, read, fetched, content }: Comparison): Promise<string | undefined> {
  const archived = await unlessDamaged(readResponse(context.runtime.backend.blobs, content));
  if (!archived) return undefined;
  const response = { ...fetched.response, body: archived.body, contentType: archived.contentType ?? null };
  const stored = await context.reader.read({ ...read, wantsStableHash: 'always', at: fetched.at, response });
  return stored.kind === 'page' ? stored.stableHash : undefined;
}

/**
 * A page that differs only in what changes by itself takes the stored hash, and so is unchanged. Another layout, a newer
 * extractor or other selectors make it `sameAsStored`: it is stored again, as no version.
 */
export async function compareWithStored(
  { context, config, row }: RowFetch,
  read: Comparison['read'],
  fetched: FetchedPage<RowKind>,
  page: ReadPage,
): Promise<Pick<Read, 'page' | 'sameAsStored' | 'storedStableHash'>> {
  const { content } = row;
  const { stableHash } = page;
  if (!content || !stableHash) return { page };
  const comparison = { context, read, fetched, content };
  const storedStableHash = content.stableHash ?? (await hashStoredText(comparison));
  if (storedStableHash === stableHash && !content.damaged)
    return { page: { ...page, hash: content.hash }, storedStableHash };

  const isSame = (other: string | undefined): boolean => other !== undefined && isSameVersion(other, stableHash);
  const isReadAlike = content.readerMark === config.readerMark;
  const sameAsStored = isSame(storedStableHash);
  if (sameAsStored || (isReadAlike && storedStableHash)) return { page, storedStableHash, sameAsStored };

  if (row.rendered || fetched.rendered) {
    // What the browser made of it was not kept, so there is nothing to compare with.
    const isSound = page.duplicateHash !== undefined && !page.looksBroken && !page.looksMissing;
    return { page, storedStableHash, sameAsStored: !isReadAlike && isSound };
  }
  const bodyHash = await hashStoredBody(comparison);
  return { page, storedStableHash: storedStableHash ?? bodyHash, sameAsStored: isSame(bodyHash) };
}
