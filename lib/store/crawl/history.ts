/**
 * A page's history has an entry for each run after the first in which it was added, changed or removed. An entry holds
 * the state before as well as after, so a page that never changes needs none, and its one version is on its row.
 */

import type { Table } from '../../backend/table.ts';
import type { ChangeKind } from '../../model.ts';
import { storedIsOlder } from '../conditions.ts';
import { hostKey, ordinal, type PageAddress, parsePageId, urlKey, walk } from '../keys.ts';
import type { StoredContent } from './batches.ts';
import { walkLanes } from './lanes.ts';

export type HistoryEntry = {
  url: string;
  run: number;
  at: number;
  change: ChangeKind;
  /** Missing for a page's first version. For a page that was gone and is back, what it had before it went. */
  before?: StoredContent;
  /** For a removed page, what it had last. */
  after: StoredContent;
};

const ENTRIES_A_QUERY = 200;

export const historyPartition = (crawlId: string, hostKey: string): string => `history#${crawlId}#${hostKey}`;

/** Like a row, an entry is written only by its host's batches, and never over a later batch's. */
export function writeHistory(
  table: Table,
  crawlId: string,
  hostKey: string,
  batch: number,
  entries: HistoryEntry[],
): Promise<void> {
  const condition = storedIsOlder('batch', batch);
  const pk = historyPartition(crawlId, hostKey);
  return table.putMany(
    entries.map((entry) => ({
      item: { ...entry, pk, sk: `${urlKey(entry.url)}#${ordinal(entry.run)}`, batch },
      condition,
    })),
  );
}

/** Walks a page's history, oldest first. */
export function walkPageHistory(
  table: Table,
  crawlId: string,
  page: PageAddress,
  fromRun = 1,
): AsyncGenerator<HistoryEntry> {
  return walk<HistoryEntry>(table, {
    pk: historyPartition(crawlId, page.hostKey),
    prefix: `${page.urlKey}#`,
    after: `${page.urlKey}#${ordinal(fromRun - 1)}`,
    limit: ENTRIES_A_QUERY,
  });
}

/** Whether the entry made its `before` an old version. */
export const supersedes = ({ before, after }: HistoryEntry): boolean =>
  before !== undefined && before.version < after.version;

/** Walks the whole history of each of a lane's pages, in the order of their keys. */
export async function* walkLaneHistories(
  table: Table,
  crawlId: string,
  hostKey: string,
  afterUrlKey?: string,
): AsyncGenerator<[url: string, entries: HistoryEntry[]]> {
  // `$` sorts after `#`, and so after every entry of that page.
  const range = {
    pk: historyPartition(crawlId, hostKey),
    after: afterUrlKey && `${afterUrlKey}$`,
    limit: ENTRIES_A_QUERY,
  };
  let page: [string, HistoryEntry[]] | undefined;
  for await (const entry of walk<HistoryEntry>(table, range)) {
    if (page?.[0] !== entry.url) {
      if (page) yield page;
      page = [entry.url, []];
    }
    page[1].push(entry);
  }
  if (page) yield page;
}

/** `change` is missing for a page that has a history, and is as it was: callers count those to bound their work. */
export type NetChange = { url: string; change?: ChangeKind; before?: StoredContent; after: StoredContent };

function netOf(first: HistoryEntry | undefined, last: HistoryEntry): NetChange {
  const net = { url: last.url, after: last.after };
  if (!first) return net;
  if (first.change === 'added') return last.change === 'removed' ? net : { ...net, change: 'added' };
  if (last.change === 'removed') return { ...net, change: 'removed', before: first.before };
  const { hash, stableHash } = first.before ?? {};
  const isAsItWas = hash === last.after.hash || (stableHash && stableHash === last.after.stableHash);
  return isAsItWas ? net : { ...net, change: 'changed', before: first.before };
}

async function* walkLaneChanges(
  table: Table,
  pk: string,
  [sinceRun, untilRun]: [number, number],
  after?: string,
): AsyncGenerator<NetChange> {
  let first: HistoryEntry | undefined;
  let last: HistoryEntry | undefined;
  for await (const entry of walk<HistoryEntry>(table, { pk, after, limit: ENTRIES_A_QUERY })) {
    if (entry.run > untilRun) continue;
    if (last && last.url !== entry.url) {
      yield netOf(first, last);
      first = undefined;
    }
    if (entry.run > sinceRun) first ??= entry;
    // A version that was removed may get its stable hash only when the page is back.
    if (first && entry.before?.stableHash && entry.before.hash === first.before?.hash)
      first = { ...first, before: { ...first.before, stableHash: entry.before.stableHash } };
    last = entry;
  }
  if (last) yield netOf(first, last);
}

/** How each page differs from the end of `sinceRun`, which is 1 or more. In the order of the pages' ids. */
export async function* walkChanges(
  table: Table,
  crawlId: string,
  sinceRun: number,
  afterPage = '',
  untilRun = Infinity,
): AsyncGenerator<NetChange> {
  const runs: [number, number] = [sinceRun, untilRun];
  const start = parsePageId(afterPage);
  // `$` sorts after `#`, and so after every entry of that page.
  if (start) yield* walkLaneChanges(table, historyPartition(crawlId, start.hostKey), runs, `${start.urlKey}$`);
  for await (const lane of walkLanes(table, crawlId, start?.hostKey)) {
    if ((lane.changedInRun ?? 0) > sinceRun)
      yield* walkLaneChanges(table, historyPartition(crawlId, hostKey(lane.host)), runs);
  }
}
