/** A crawl's own turn: it hands out the seeds, looks for work that nobody is at, and completes the crawl. */
import type { Runtime } from '../jobs/runtime.ts';
import { hostSubject } from '../jobs/subjects.ts';
import type { Turn } from '../jobs/turn.ts';
import { advanceSeeding, type CrawlRecord, cacheTally, type Ending, finishCrawl, readCrawl } from '../store/crawls.ts';
import { ordinal } from '../store/keys.ts';
import { readLeases } from '../store/leases.ts';
import { hasOpenMarker, listOpenHosts } from '../store/markers.ts';
import { areOnRosters } from '../store/roster.ts';
import { readSettings } from '../store/settings.ts';
import { byHost, callHosts, deliver } from './handoff.ts';
import { isSpent } from './holds.ts';
import { quickTally, sumLanes } from './totals.ts';

const SEEDS_A_SLICE = 500;
const HOSTS_AN_AUDIT = 200;

async function seedSlice(runtime: Runtime, crawl: CrawlRecord, seeds: string[]): Promise<void> {
  const offers = seeds.slice(crawl.seeded, crawl.seeded + SEEDS_A_SLICE).map((url) => ({ url, depth: 0 }));
  await deliver(runtime, crawl.id, `${ordinal(0)}#seeds-${ordinal(crawl.seeded)}`, byHost(offers));
  await advanceSeeding(runtime.backend.table, crawl, crawl.seeded + offers.length);
}

async function ending({ backend, clock }: Runtime, crawl: CrawlRecord): Promise<Ending> {
  const { tally, problem } = await sumLanes(backend.table, crawl.id);
  const completed = { status: 'completed', finishedAt: clock.now(), tally } as const;
  if (tally.counts.fetched > 0)
    return { ...completed, stopReason: tally.reasons.max_pages ? 'max_pages' : 'exhausted' };
  return {
    ...completed,
    stopReason: 'nothing_fetched',
    stopMessage: problem ?? 'Every seed redirects, and none to a page.',
  };
}

/**
 * A sender that lost its lease, and then died between a marker and its wake, leaves a marker that nobody will close.
 * And a host that is parked for an hour does not see that the others have spent `max_pages`.
 */
async function audit(runtime: Runtime, turn: Turn, crawl: CrawlRecord, maxPages: number): Promise<void> {
  const { table } = runtime.backend;
  const job = { kind: 'crawl', crawlId: crawl.id } as const;
  const hosts = await listOpenHosts(table, crawl.id, HOSTS_AN_AUDIT, turn.memo.auditedTo as string | undefined);
  const [listed, leases, spent] = await Promise.all([
    areOnRosters(table, hosts, job),
    readLeases(table, hosts.map(hostSubject)),
    isSpent(table, crawl, maxPages),
  ]);
  const asleep = spent ? ['idle', 'parked'] : ['idle'];
  const forgotten = hosts.filter((_, i) => !listed[i] || asleep.includes(leases[i]?.state ?? 'idle'));
  await callHosts(runtime, forgotten, job);
  turn.memo.auditedTo = hosts[HOSTS_AN_AUDIT - 1];
  if (!(await quickTally(table, crawl.id))) await cacheTally(table, crawl, (await sumLanes(table, crawl.id)).tally);
}

export async function takeCrawlTurn(runtime: Runtime, turn: Turn, id: string): Promise<number | undefined> {
  const { backend, clock, log, timing } = runtime;
  const { table, blobs } = backend;
  while (!turn.ending.aborted) {
    await turn.listen();
    const crawl = await readCrawl(table, id);
    if (!crawl || crawl.finishedAt !== undefined) return undefined;
    const { seed_urls: seeds, max_pages: maxPages } = await readSettings(blobs, crawl);
    if (crawl.seeded < seeds.length) {
      await seedSlice(runtime, crawl, seeds);
    } else if (await hasOpenMarker(table, id)) {
      await audit(runtime, turn, crawl, maxPages);
      return clock.now() + timing.auditMs;
    } else if (await finishCrawl(table, crawl, await ending(runtime, crawl))) {
      log.info('Completed a crawl', { crawl: id, run: crawl.run });
      return undefined;
    }
  }
  return clock.now();
}
