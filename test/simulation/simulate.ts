/** Runs the real crawl logic through one seed's history, and throws where a guarantee breaks. */
import assert from 'node:assert/strict';
import type { Condition } from '../../lib/backend/table.ts';
import { createCrawler } from '../../lib/crawl/crawler.ts';
import { createCrawl } from '../../lib/crawl/create.ts';
import { readPage } from '../../lib/crawl/reading/read-page.ts';
import type { Reader } from '../../lib/crawl/reading/reader.ts';
import { runWorkers } from '../../lib/crawl/workers.ts';
import type { Runtime } from '../../lib/jobs/runtime.ts';
import { tick } from '../../lib/jobs/tick.ts';
import { workTurns } from '../../lib/jobs/worker.ts';
import { NO_METRICS } from '../../lib/metrics.ts';
import { indexBatches } from '../../lib/search/indexer.ts';
import { faultyBackend, InjectedError } from './faults.ts';
import { assertComplete, assertFewRepeats, assertNothingStale, assertPolite } from './guarantees.ts';
import { createMemory } from './memory.ts';
import { createRandom } from './random.ts';
import { createScenario, NO_AUDIT_MS, type Weather } from './scenario.ts';
import { createServers } from './servers.ts';
import { createProcess, createTime } from './time.ts';

const STORM_LEASES = 40;
const operator = { allowPrivate: true, allowCidrs: [] };

export interface Options {
  weather?: Weather;
  /** Every comparison of this attribute in a write's condition is taken to hold. */
  without?: string;
}

function ignoring(attribute: string | undefined) {
  const alter = (condition: Condition): Condition => {
    if ('all' in condition) return { all: condition.all.map(alter) };
    if ('any' in condition) return { any: condition.any.map(alter) };
    return 'attribute' in condition && condition.attribute === attribute ? { all: [] } : condition;
  };
  return alter;
}

async function run(seed: number, options: Options) {
  const [time, random] = [createTime(), createRandom(seed)];
  const { weather, platform, timing, faults, sites, crawls, workers } = createScenario(random, options.weather);
  const memory = createMemory(time, random, faults, ignoring(options.without));
  const servers = createServers(time, random, sites);
  const [takeovers, interruptions] = [new Map<string, number>(), new Map<string, number>()];
  const failures: unknown[] = [];
  const fail = (error: unknown) => error instanceof InjectedError || failures.push(error);
  const count = (counts: Map<string, number>, subject: unknown) => {
    const host = String(subject).replace('host:', '');
    counts.set(host, (counts.get(host) ?? 0) + 1);
  };

  /** Starts a process, and another whenever it dies or throws. */
  function keepRunning(main: (runtime: Runtime, tools) => Promise<unknown>) {
    const process = createProcess(time, () => time.after(random.int(1, timing.leaseMs), () => keepRunning(main)));
    const log = {
      info() {},
      warn() {},
      error(_message: string, error: unknown, fields) {
        if (fields?.lease) count(interruptions, fields.subject);
        fail(error);
      },
    };
    const reader: Reader = {
      warmUp() {},
      close: async () => {},
      async read(request) {
        if (sites.pages.get(request.url).kind === 'poison') process.kill();
        await process.clock.sleep(1);
        return readPage(request);
      },
    };
    const backend = faultyBackend(memory, process, random, faults);
    const runtime = { backend, timing, log, metrics: NO_METRICS, clock: process.clock, token: random.token };
    main(runtime, { operator, reader, web: servers.clientOf(process) }).catch((error) => {
      fail(error);
      process.kill();
    });
  }

  const poll = { max: 10, waitMs: 20_000, visibilityMs: 4 * timing.leaseMs };
  async function fetcher(runtime: Runtime, tools) {
    const { takeTurn } = createCrawler(runtime, tools);
    for (;;) {
      const deliveries = await runtime.backend.turns.receive(poll);
      await workTurns(runtime, takeTurn, { deliveries, stopAt: time.now() + timing.turnMs });
    }
  }
  async function indexer(runtime: Runtime) {
    for (;;) {
      const deliveries = await runtime.backend.documents.receive(poll);
      const failed = await indexBatches(runtime, deliveries);
      for (const each of deliveries) if (!failed.includes(each)) await runtime.backend.documents.delete(each.receipt);
    }
  }
  async function scheduler(runtime: Runtime) {
    for (;;) await Promise.all([tick(runtime), runtime.clock.sleep(weather === 'slow queries' ? 1000 : 60_000)]);
  }
  const laptop = (runtime: Runtime, tools) =>
    runWorkers(runtime, { ...tools, signal: new AbortController().signal, capacity: random.pick([2, 10]) });
  for (let i = 0; i < workers; i++) keepRunning(platform === 'laptop' ? laptop : fetcher);
  if (platform === 'functions') for (const main of [indexer, scheduler, scheduler]) keepRunning(main);

  // A client that gets no answer asks again with the same key.
  for (const [i, settings] of crawls.entries()) {
    time.after(random.int(0, 3000), () => keepRunning((runtime) => createCrawl(runtime, settings, `key ${i}`)));
  }

  const completed = new Map<string, () => void>();
  memory.table.watchers.push((before, after) => {
    try {
      assertNothingStale(before, after);
      if (after?.owner && before?.owner && after.owner !== before.owner) {
        count(takeovers, after.subject);
        count(interruptions, after.subject);
      }
      if (after?.status !== 'completed' || before?.status === 'completed') return;
      const settings = JSON.parse(memory.blobs.get(String(after.settingsBlob)).toString());
      completed.set(String(after.id), () => assertComplete(memory, sites, after, settings, takeovers));
      completed.get(String(after.id))();
    } catch (error) {
      fail(error);
    }
  });

  const startedAt = time.now();
  time.after(STORM_LEASES * timing.leaseMs, () => Object.assign(faults, { active: false }));
  const isLate = () => time.now() - startedAt > Math.min(NO_AUDIT_MS - 1, 200 * timing.leaseMs);
  await time.runUntil(() => failures.length > 0 || completed.size === crawls.length || isLate());
  // Whoever is stalled wakes up after the end, and must change nothing.
  faults.active = false;
  const quietAt = time.now() + 2 * faults.longestStallMs;
  await time.runUntil(() => failures.length > 0 || time.now() > quietAt);

  if (failures.length > 0) throw failures[0];
  assert.equal(completed.size, crawls.length, 'endless: a crawl did not complete');
  for (const check of completed.values()) check();
  const delayMs = Math.min(...crawls.map((crawl) => crawl.crawl_delay_ms));
  assertPolite(servers.arrivals, sites, {
    delayMs,
    concurrency: Math.max(...crawls.map((crawl) => crawl.host_concurrency)),
  });
  assertFewRepeats(servers.arrivals, sites, crawls.length, interruptions);
  return {
    requests: servers.arrivals.length,
    takeovers: [...takeovers.values()].reduce((sum, n) => sum + n, 0),
    endedAt: time.now(),
  };
}

export async function simulate(seed: number, options: Options = {}) {
  try {
    return await run(seed, options);
  } catch (error) {
    throw new Error(`Seed ${seed} (run it alone with SEED=${seed}): ${error.message}`, { cause: error });
  }
}
