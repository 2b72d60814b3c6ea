/**
 * Each busy host and each unindexed batch has an open marker under its crawl, and the crawl is over when it has none.
 * A query is no snapshot: it can pass A, then B hands A a link and closes, and it passes B. So a host raises the
 * crawl's epoch before it closes, and the crawl is completed only if its epoch is the one read before the query.
 */
import type { Item, Key, Table } from '../backend/table.ts';
import type { BatchName, BatchPointer } from './batches.ts';
import { raiseCounter } from './crawls.ts';
import { collect, dueAttributes, hostKey, ordinal } from './keys.ts';

const PREFIX = 'open#';
const hostMarker = (crawlId: string, host: string): Key => ({ pk: PREFIX + crawlId, sk: `host#${hostKey(host)}` });
const batchMarker = (name: BatchName): Key => ({
  pk: PREFIX + name.crawlId,
  sk: `batch#${hostKey(name.host)}#${ordinal(name.batch)}`,
});

export function openHostMarkers(table: Table, crawlId: string, hosts: string[], token: string): Promise<void> {
  return table.putMany(hosts.map((host) => ({ item: { ...hostMarker(crawlId, host), host, token } })));
}

export async function readHostToken(table: Table, crawlId: string, host: string): Promise<string | undefined> {
  return (await table.get(hostMarker(crawlId, host)))?.token as string | undefined;
}

/** `token` is the one read before the inbox was found empty. False where a sender has been here since. */
export async function closeHostMarker(table: Table, crawlId: string, host: string, token: string): Promise<boolean> {
  await raiseCounter(table, crawlId, 'epoch');
  return table.delete(hostMarker(crawlId, host), { attribute: 'token', is: '=', value: token });
}

export async function listOpenHosts(table: Table, crawlId: string, limit: number, after?: string): Promise<string[]> {
  const range = { pk: PREFIX + crawlId, prefix: 'host#', limit, after: after && hostMarker(crawlId, after).sk };
  return (await collect<{ host: string }>(table, range)).map((marker) => marker.host);
}

export async function hasOpenMarker(table: Table, crawlId: string): Promise<boolean> {
  return (await collect(table, { pk: PREFIX + crawlId, limit: 1 })).length > 0;
}

/** The body of a message to the indexer. */
export type IndexRequest = BatchName & BatchPointer;

export type BatchMarker = Item & { request: IndexRequest; resends: number };

export const isMarkerKey = (key: Key): boolean => key.pk.startsWith(PREFIX);

export async function openBatchMarker(table: Table, request: IndexRequest, resendAt: number): Promise<void> {
  const key = batchMarker(request);
  await table.put({ ...key, request, resends: 0, ...dueAttributes(key, resendAt) });
}

/** False where the batch has been indexed, or another tick has sent it, since it was `seen`. */
export async function postponeBatchMarker(table: Table, seen: BatchMarker, resendAt: number): Promise<boolean> {
  const set = { dueAt: resendAt, resends: seen.resends + 1 };
  const condition = { attribute: 'dueAt', is: '=', value: seen.dueAt ?? 0 } as const;
  return Boolean(await table.update(batchMarker(seen.request), { set }, condition));
}

/** The indexer hands no work on, so it leaves the epoch alone. */
export async function closeBatchMarker(table: Table, name: BatchName): Promise<void> {
  await table.delete(batchMarker(name));
}

export async function isBatchOpen(table: Table, name: BatchName): Promise<boolean> {
  return (await table.get(batchMarker(name))) !== undefined;
}
