/** A crawl's own turn: it hands out the seeds, looks for work that nobody is at, and ends the run. */
import type { Runtime } from '../jobs/runtime.ts';
import type { Turn } from '../jobs/turn.ts';
import { readAllControls } from '../store/controls.ts';
import { advanceSeeding, type CrawlRecord, cacheTally, type Ending, finishCrawl, readCrawl } from '../store/crawls.ts';
import { ordinal } from '../store/keys.ts';
import { hasOpenMarker } from '../store/markers.ts';
import { asSitemap } from '../store/pages.ts';
import { readSettings } from '../store/settings.ts';
import { audit, recall } from './audit.ts';
import { byHost, deliver } from './handoff.ts';
import { isNamedSitemap } from './scope.ts';
import { quickTally, sumLanes } from './totals.ts';

const SEEDS_A_SLICE = 500;

async function seedSlice(runtime: Runtime, crawl: CrawlRecord, seeds: string[]): Promise<void> {
  const offers = seeds
    .slice(crawl.seeded, crawl.seeded + SEEDS_A_SLICE)
    .map((url) => ({ url: isNamedSitemap(url) ? asSitemap(url) : url, depth: 0 }));
  await deliver(runtime, crawl.id, `${ordinal(0)}#seeds-${ordinal(crawl.seeded)}`, byHost(offers));
  await advanceSeeding(runtime.backend.table, crawl, crawl.seeded + offers.length);
}

async function ending({ backend, clock }: Runtime, crawl: CrawlRecord): Promise<Ending> {
  const { tally, problem = 'No seed is a page, or leads to one.' } = await sumLanes(backend.table, crawl.id);
  const ended = { finishedAt: clock.now(), tally };
  if (crawl.status === 'cancelled') return { ...ended, status: 'cancelled' };
  if (tally.counts.fetched === 0)
    return { ...ended, status: 'completed', stopReason: 'nothing_fetched', stopMessage: problem };
  return { ...ended, status: 'completed', stopReason: tally.reasons.max_pages ? 'max_pages' : 'exhausted' };
}

export async function takeCrawlTurn(runtime: Runtime, turn: Turn, id: string): Promise<number | undefined> {
  const { backend, clock, log, timing } = runtime;
  const { table, blobs } = backend;
  while (!turn.ending.aborted) {
    await turn.listen();
    const [crawl, all] = await Promise.all([readCrawl(table, id), readAllControls(table)]);
    if (!crawl || crawl.finishedAt !== undefined || crawl.status === 'paused') return undefined;
    const { seed_urls: seeds, max_pages: maxPages } = await readSettings(blobs, crawl);
    const mayWork = !all.paused || crawl.status === 'cancelled';
    if (await recall(runtime, turn.memo, crawl, all.resumes)) continue;

    // A cancelled crawl is seeded too, so that each of its seeds is on record as skipped.
    if (crawl.seeded < seeds.length) {
      await seedSlice(runtime, crawl, seeds);
    } else if (await hasOpenMarker(table, id)) {
      if (mayWork) await audit(runtime, turn.memo, crawl, maxPages);
      if (mayWork && !(await quickTally(table, id))) await cacheTally(table, crawl, (await sumLanes(table, id)).tally);
      return clock.now() + timing.auditMs;
    } else if (await finishCrawl(table, crawl, await ending(runtime, crawl))) {
      log.info('Ended a run', { crawl: id, run: crawl.run });
      return undefined;
    }
  }
  return clock.now();
}
