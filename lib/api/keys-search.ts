import type { Runtime } from '../jobs/runtime.ts';
import { type SearchOptions, searchIndex } from '../search/search.ts';
import type { KeyRecord } from '../store/api-keys.ts';
import { listDeletedIds } from '../store/tombstones.ts';
import type { SearchResults } from './answers.ts';
import { allowedCrawlId } from './auth.ts';

/** A search that names no crawl covers those of the key. */
export async function searchWithKey(runtime: Runtime, key: KeyRecord, options: SearchOptions): Promise<SearchResults> {
  let crawlIds = await Promise.all(options.crawlRefs.map((ref) => allowedCrawlId(runtime, key, ref)));
  if (crawlIds.length === 0) {
    const deleted = await listDeletedIds(runtime.backend.table);
    crawlIds = key.crawlIds.filter((id) => !deleted.includes(id));
  }
  // To the index, no crawl means every crawl.
  return crawlIds.length === 0 ? { total: 0, items: [], next_cursor: null } : searchIndex(runtime, options, crawlIds);
}
