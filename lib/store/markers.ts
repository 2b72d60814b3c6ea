/**
 * Each busy host and each unindexed batch has an open marker under its crawl, and the crawl is over when it has none.
 * A query is no snapshot: it can pass A, then B hands A a link and closes, and it passes B. So a host raises the
 * crawl's epoch before it closes, and the crawl is completed only if its epoch is the one read before the query.
 */
import type { Item, Key, Table } from '../backend/table.ts';
import type { BatchPointer } from './batches.ts';
import { raiseCounter } from './crawls.ts';
import { collect, dueAttributes, hostKey } from './keys.ts';

const PREFIX = 'open#';
const hostMarker = (crawlId: string, host: string): Key => ({ pk: PREFIX + crawlId, sk: `host#${hostKey(host)}` });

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

/** Of hosts, and of index requests, which have no `host`. */
export function listMarkers(table: Table, jobId: string, limit: number): Promise<(Key & { host?: string })[]> {
  return collect(table, { pk: PREFIX + jobId, limit });
}

/** Counts no further than `most`. */
export async function countOpenMarkers(table: Table, jobId: string, most: number): Promise<number> {
  return (await listMarkers(table, jobId, most)).length;
}

export async function hasOpenMarker(table: Table, jobId: string): Promise<boolean> {
  return (await countOpenMarkers(table, jobId, 1)) > 0;
}

/** The body of a message to the indexer. */
export type IndexRequest = {
  /** The crawl or the task that waits for it, and that job's subject. */
  jobId: string;
  subject: string;
  /** Unique within its job. */
  name: string;
  at: number;
  crawlId: string;
  /** A batch's documents, or pages by id, as they are when the indexer gets to them. `none` drops the crawl's. */
  pages: BatchPointer | string[] | 'none';
};

export type IndexMarker = Item & { request: IndexRequest; resends: number };

const indexMarker = (request: IndexRequest): Key => ({ pk: PREFIX + request.jobId, sk: `index#${request.name}` });

export const isMarkerKey = (key: Key): boolean => key.pk.startsWith(PREFIX);

export async function openIndexMarker(table: Table, request: IndexRequest, resendAt: number): Promise<void> {
  const key = indexMarker(request);
  await table.put({ ...key, request, resends: 0, ...dueAttributes(key, resendAt) });
}

export async function isIndexMarkerOpen(table: Table, request: IndexRequest): Promise<boolean> {
  return (await table.get(indexMarker(request))) !== undefined;
}

/** False where the request has been dealt with, or another tick has sent it, since it was `seen`. */
export async function postponeIndexMarker(table: Table, seen: IndexMarker, resendAt: number): Promise<boolean> {
  const set = { dueAt: resendAt, resends: seen.resends + 1 };
  const condition = { attribute: 'dueAt', is: '=', value: seen.dueAt ?? 0 } as const;
  return Boolean(await table.update(indexMarker(seen.request), { set }, condition));
}

/** The indexer hands no work on, so it leaves the epoch alone. */
export async function closeIndexMarker(table: Table, request: IndexRequest): Promise<void> {
  await table.delete(indexMarker(request));
}
