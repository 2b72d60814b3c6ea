import type { Runtime } from '../jobs/runtime.ts';
import type { CrawlHost, List } from '../model.ts';
import { findCrawl } from '../store/crawl-refs.ts';
import { decodeCursor, encodeCursor } from '../store/cursors.ts';
import { hostKey } from '../store/keys.ts';
import { listLanes } from '../store/lanes.ts';
import { getHost } from './hosts.ts';

const HOST_KEY = /^[\w-]{1,64}$/;

export async function listCrawlHosts(
  runtime: Runtime,
  ref: string,
  { limit, cursor }: { limit: number; cursor?: string },
): Promise<List<CrawlHost>> {
  const { table } = runtime.backend;
  const { id } = await findCrawl(table, ref);
  const lanes = await listLanes(table, id, limit + 1, decodeCursor(cursor, HOST_KEY));
  const items = await Promise.all(
    lanes.slice(0, limit).map(async ({ host, tally }) => {
      // A key that is limited to this crawl may ask, and must not learn the ids of other jobs.
      const { jobs, ...shared } = await getHost(runtime, host);
      return { ...shared, other_jobs: jobs.filter((job) => job.id !== id).length, counts: tally.counts };
    }),
  );
  const last = lanes.length > limit && items.at(-1);
  return { items, next_cursor: last ? encodeCursor(hostKey(last.name)) : null };
}
