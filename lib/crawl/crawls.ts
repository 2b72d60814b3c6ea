/** Reading crawls. */
import type { Runtime } from '../jobs/runtime.ts';
import { type Crawl, isoTime, type List } from '../model.ts';
import { CRAWL_ID, findCrawl } from '../store/crawl-refs.ts';
import { type CrawlRecord, isSettled, readCrawls } from '../store/crawls.ts';
import { decodeCursor, encodeCursor } from '../store/cursors.ts';
import { listCrawlIds } from '../store/directory.ts';
import { readSettings } from '../store/settings.ts';
import { emptyTally } from '../store/tally.ts';
import { scheduledAt } from './runs.ts';
import { quickTally } from './totals.ts';

/** A list ends early at this size, well within what a function may answer. */
export const MAX_LIST_CHARACTERS = 2_000_000;
const CRAWLS_AT_ONCE = 20;

export async function viewCrawl({ backend }: Runtime, crawl: CrawlRecord): Promise<Crawl> {
  const stored = await readSettings(backend.blobs, crawl);
  const { headers, webhook_secret: _secret, ...settings } = stored;
  const live = isSettled(crawl) ? undefined : await quickTally(backend.table, crawl.id);
  const { counts, reasons } = live ?? crawl.tally ?? emptyTally();
  return {
    id: crawl.id,
    ...settings,
    header_origins: Object.keys(headers),
    status: crawl.status,
    run: crawl.run,
    created_at: new Date(crawl.createdAt).toISOString(),
    run_started_at: new Date(crawl.runStartedAt).toISOString(),
    finished_at: isoTime(crawl.finishedAt),
    next_run_at: isoTime(scheduledAt(crawl, stored)),
    settling: crawl.finishedAt !== undefined && !isSettled(crawl),
    stop_reason: crawl.stopReason ?? null,
    stop_message: crawl.stopMessage ?? null,
    counts,
    reasons,
  };
}

export async function getCrawl(runtime: Runtime, ref: string): Promise<Crawl> {
  return viewCrawl(runtime, await findCrawl(runtime.backend.table, ref));
}

function newestOf(ids: string[], limit: number, after: string | undefined): string[] {
  const older = ids.filter((id) => after === undefined || id < after);
  return older.sort().reverse().slice(0, limit);
}

async function* walkCrawls(
  runtime: Runtime,
  start: string | undefined,
  step: number,
  onlyIds?: string[],
): AsyncGenerator<Crawl> {
  const { table } = runtime.backend;
  for (let after = start; ; ) {
    const ids = onlyIds ? newestOf(onlyIds, step, after) : await listCrawlIds(table, step, after);
    const crawls = (await readCrawls(table, ids)).filter((crawl) => crawl !== undefined);
    yield* await Promise.all(crawls.map((crawl) => viewCrawl(runtime, crawl)));
    if (ids.length < step) return;
    after = ids.at(-1);
  }
}

/** Newest first. */
export async function listCrawls(
  runtime: Runtime,
  options: { limit: number; cursor?: string; onlyIds?: string[] },
): Promise<List<Crawl>> {
  const items: Crawl[] = [];
  let characters = 0;
  const step = Math.min(CRAWLS_AT_ONCE, options.limit + 1);
  for await (const crawl of walkCrawls(runtime, decodeCursor(options.cursor, CRAWL_ID), step, options.onlyIds)) {
    characters += JSON.stringify(crawl).length;
    const last = items.at(-1);
    if (last && (items.length === options.limit || characters > MAX_LIST_CHARACTERS)) {
      return { items, next_cursor: encodeCursor(last.id) };
    }
    items.push(crawl);
  }
  return { items, next_cursor: null };
}
