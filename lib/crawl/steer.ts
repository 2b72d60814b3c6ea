/** Pausing, resuming and cancelling. Each is one write, which workers see within `pollMs`; the crawl's turn does the rest. */
import { GossamerError } from '../errors.ts';
import type { Runtime } from '../jobs/runtime.ts';
import { crawlSubject } from '../jobs/subjects.ts';
import { wake, wakeSoon } from '../jobs/wake.ts';
import type { Crawl, CrawlStatus } from '../model.ts';
import { readAllControls, writeAllPaused } from '../store/controls.ts';
import { findCrawl } from '../store/crawl-refs.ts';
import { readCrawls, steerCrawl } from '../store/crawls.ts';
import { listCrawlIds } from '../store/directory.ts';
import { getCrawl } from './crawls.ts';

/** Older crawls that are still running carry on at their next audit. */
const CRAWLS_WOKEN_AT_ONCE = 500;

async function steer(runtime: Runtime, ref: string, status: CrawlStatus, verb: string): Promise<Crawl> {
  const { backend, clock, timing } = runtime;
  // A lap is repeated only where somebody else changed the status in between.
  for (;;) {
    const crawl = await findCrawl(backend.table, ref);
    if (crawl.status === status) return getCrawl(runtime, crawl.id);
    if (crawl.status === 'completed' || crawl.status === 'cancelled') {
      throw new GossamerError('conflict', `Crawl ${crawl.id} is ${crawl.status}, so there is nothing to ${verb}.`);
    }
    const subject = crawlSubject(crawl.id);
    if (await steerCrawl(backend.table, crawl, { status }, { subject, at: clock.now() + timing.resendMs })) {
      const steered = await getCrawl(runtime, crawl.id);
      await wakeSoon(runtime, subject);
      return steered;
    }
  }
}

export const pauseCrawl = (runtime: Runtime, ref: string): Promise<Crawl> => steer(runtime, ref, 'paused', 'pause');
export const resumeCrawl = (runtime: Runtime, ref: string): Promise<Crawl> => steer(runtime, ref, 'running', 'resume');
export const cancelCrawl = (runtime: Runtime, ref: string): Promise<Crawl> =>
  steer(runtime, ref, 'cancelled', 'cancel');

export async function isAllPaused({ backend }: Runtime): Promise<boolean> {
  return (await readAllControls(backend.table)).paused;
}

/** Each crawl keeps its own status, so one that was paused by itself stays paused. */
export async function setAllPaused(runtime: Runtime, paused: boolean): Promise<void> {
  const { table } = runtime.backend;
  await writeAllPaused(table, paused);
  if (paused) return;
  const crawls = await readCrawls(table, await listCrawlIds(table, CRAWLS_WOKEN_AT_ONCE));
  await wake(
    runtime,
    crawls.flatMap((crawl) => (crawl?.status === 'running' ? crawlSubject(crawl.id) : [])),
  );
}
