import { MAX_SEARCH_OFFSET } from '../backend/search-index.ts';
import type { Runtime } from '../jobs/runtime.ts';
import type { List } from '../model.ts';
import { findCrawl } from '../store/crawl-refs.ts';
import { decodeCursor, encodeCursor } from '../store/cursors.ts';
import { listDeletedIds } from '../store/tombstones.ts';
import { parseQuery } from './query.ts';

export interface SearchOptions {
  q: string;
  match: 'all' | 'any';
  /** Ids or names. Empty means every crawl. */
  crawlRefs: string[];
  limit: number;
  cursor?: string;
}

export interface SearchResult {
  crawl_id: string;
  page_id: string;
  url: string;
  title: string;
  snippet: string;
  highlights: [number, number][];
  score: number;
}

/** `total` counts every match, though paging ends after the first `MAX_SEARCH_OFFSET`. */
export async function searchPages(
  { backend }: Runtime,
  options: SearchOptions,
): Promise<List<SearchResult> & { total: number }> {
  const offset = Number(decodeCursor(options.cursor, /^\d{1,4}$/) ?? 0);
  const crawls = await Promise.all(options.crawlRefs.map((ref) => findCrawl(backend.table, ref)));
  const limit = Math.min(options.limit, MAX_SEARCH_OFFSET - offset);
  const query = parseQuery(options.q, options.match);
  const { total, hits } = await backend.index.search({
    query,
    crawlIds: crawls.map((crawl) => crawl.id),
    exceptCrawlIds: crawls.length > 0 ? [] : await listDeletedIds(backend.table),
    offset,
    limit,
  });
  const next = offset + limit;
  return {
    total,
    items: hits.map(({ crawlId, pageId, ...hit }) => ({ crawl_id: crawlId, page_id: pageId, ...hit })),
    next_cursor: next < Math.min(total, MAX_SEARCH_OFFSET) ? encodeCursor(String(next)) : null,
  };
}
