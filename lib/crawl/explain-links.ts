/** A link that was not followed leaves no row, so it is looked for among the links that the archive keeps. */
import type { Runtime } from '../jobs/runtime.ts';
import { readPageText } from '../store/batches.ts';
import { isSitemap, type PageRow, walkCrawlPages } from '../store/pages.ts';

export interface SearchLimits {
  rows: number;
  /** Each is one read of the archive. */
  pages: number;
  timeMs: number;
}

export const LINK_SEARCH_LIMITS: SearchLimits = { rows: 50_000, pages: 10_000, timeMs: 5_000 };
const ROWS_A_QUERY = 1_000;
const PAGES_AT_ONCE = 8;

export interface LinkSearch {
  /** A page that links or redirects to the URL. */
  linker?: PageRow;
  pagesRead: number;
  /** A limit ended the search before every page was read. */
  isCutShort: boolean;
  /** The greatest depth of a fetched page that was seen. */
  deepest: number;
}

export async function findLinker(
  { backend, clock }: Runtime,
  { crawlId, url, first, limits }: { crawlId: string; url: string; first: 'deepest' | 'nearest'; limits: SearchLimits },
): Promise<LinkSearch> {
  const startedAt = clock.now();
  const search: LinkSearch = { pagesRead: 0, isCutShort: false, deepest: -1 };
  const pages: PageRow[] = [];
  let rows = 0;
  for await (const row of walkCrawlPages(backend.table, crawlId, { step: ROWS_A_QUERY })) {
    if (row.redirectTo === url && !isSitemap(row.url)) return { ...search, linker: row };
    // Half of the time is kept for reading the pages that were listed.
    search.isCutShort = ++rows > limits.rows || clock.now() - startedAt > limits.timeMs / 2;
    if (search.isCutShort) break;
    if (!row.content) continue;
    pages.push(row);
    search.deepest = Math.max(search.deepest, row.depth);
  }
  pages.sort((a, b) => (first === 'deepest' ? b.depth - a.depth : a.depth - b.depth));

  const linksToIt = async ({ content }: PageRow): Promise<boolean> =>
    content !== undefined && (await readPageText(backend.blobs, content)).links.includes(url);
  while (search.pagesRead < pages.length && !search.linker) {
    if (search.pagesRead >= limits.pages || clock.now() - startedAt > limits.timeMs) {
      return { ...search, isCutShort: true };
    }
    const some = pages.slice(search.pagesRead, Math.min(search.pagesRead + PAGES_AT_ONCE, limits.pages));
    search.linker = some[(await Promise.all(some.map(linksToIt))).indexOf(true)];
    search.pagesRead += some.length;
  }
  return search;
}
