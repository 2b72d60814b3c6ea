/** Page rows, which are also the seen-set. Only their host's worker writes them, and only from a committed batch. */
import type { Condition, Key, Table } from '../backend/table.ts';
import type { PageStatus } from '../model.ts';
import type { StoredContent } from './batches.ts';
import { type PageAddress, urlKey, walk } from './keys.ts';

/** What a page's earlier tries have used up. */
export type Tries = { failures: number; deferrals: number; notBefore: number };

export type PageRow = {
  url: string;
  depth: number;
  parent?: string;
  /** How many redirects in a row led here. */
  hops?: number;
  status: PageStatus;
  reason?: string;
  message?: string;
  httpStatus?: number;
  redirectTo?: string;
  contentType?: string;
  title?: string;
  language?: string;
  fetchedAt?: number;
  content?: StoredContent;
  tries?: Tries;
  /** In the frontier again, not to be fetched but to offer its links at its new, smaller depth. */
  relink?: boolean;
};

export const isIndexed = (row: PageRow): boolean => row.status === 'fetched' && row.reason === undefined;

const partition = (crawlId: string, hostKey: string): string => `pages#${crawlId}#${hostKey}`;
const keyOf = (crawlId: string, page: PageAddress): Key => ({ pk: partition(crawlId, page.hostKey), sk: page.urlKey });

export async function readPages(table: Table, crawlId: string, pages: PageAddress[]): Promise<(PageRow | undefined)[]> {
  if (pages.length === 0) return [];
  return (await table.getMany(pages.map((page) => keyOf(crawlId, page)))) as (PageRow | undefined)[];
}

/** A row that a later batch wrote is left alone, so a late replay cannot put `queued` over `fetched`. */
export function writePages(
  table: Table,
  crawlId: string,
  hostKey: string,
  batch: number,
  rows: PageRow[],
): Promise<void> {
  const condition: Condition = { any: [{ absent: 'pk' }, { attribute: 'batch', is: '<', value: batch }] };
  return table.putMany(
    rows.map((row) => ({
      item: { ...row, ...keyOf(crawlId, { hostKey, urlKey: urlKey(row.url) }), batch },
      condition,
    })),
  );
}

/** In the order of their URLs' keys. */
export function walkPageRows(
  table: Table,
  crawlId: string,
  hostKey: string,
  limit: number,
  after?: string,
): AsyncGenerator<PageRow> {
  return walk<PageRow>(table, { pk: partition(crawlId, hostKey), after, limit });
}
