import { randomUUID } from 'node:crypto';
import type { Crawl, CrawlSettings, List, Page, PageStatus } from '../model.ts';
import type { SearchResults } from './answers.ts';
import type { ContentFormat } from './limits.ts';
import { type Connection, send } from './transport.ts';

export type Paging = { limit?: number; cursor?: string };
export type PageFilter = { status?: PageStatus; reason?: string; q?: string; url?: string };
export type SearchQuery = { q: string; crawl_id?: string[]; match?: 'all' | 'any' };
export type NewCrawl = Pick<CrawlSettings, 'seed_urls'> & Partial<CrawlSettings>;

/** `crawl` is an id or a name. A refusal is thrown as an ApiError, and no answer as a GossamerError. */
export interface Client {
  createCrawl(settings: NewCrawl, idempotencyKey?: string): Promise<Crawl>;
  listCrawls(paging?: Paging): Promise<List<Crawl>>;
  getCrawl(crawl: string): Promise<Crawl>;
  listPages(crawl: string, query?: PageFilter & Paging): Promise<List<Page>>;
  getPage(crawl: string, pageId: string): Promise<Page>;
  readContent(crawl: string, pageId: string, query?: { format?: ContentFormat; version?: number }): Promise<Buffer>;
  search(query: SearchQuery & Paging): Promise<SearchResults>;
}

export function createClient(connection: Connection): Client {
  return {
    // Always under a key, so that a repeat after a lost answer starts no second crawl.
    createCrawl: (body, idempotencyKey = randomUUID()) => send(connection, { path: ['crawls'], body, idempotencyKey }),
    listCrawls: (query) => send(connection, { path: ['crawls'], query }),
    getCrawl: (crawl) => send(connection, { path: ['crawls', crawl] }),
    listPages: (crawl, query) => send(connection, { path: ['crawls', crawl, 'pages'], query }),
    getPage: (crawl, pageId) => send(connection, { path: ['crawls', crawl, 'pages', pageId] }),
    readContent: (crawl, pageId, query) =>
      send(connection, { path: ['crawls', crawl, 'pages', pageId, 'content'], query, asBytes: true }),
    search: (query) => send(connection, { path: ['search'], query }),
  };
}

/** Follows a list's cursors to its end, one answer at a time. */
export async function* walk<T>(
  read: (cursor: string | undefined) => Promise<List<T>>,
  from?: string,
): AsyncGenerator<List<T>> {
  let cursor = from;
  do {
    const list = await read(cursor);
    yield list;
    cursor = list.next_cursor ?? undefined;
  } while (cursor !== undefined);
}
