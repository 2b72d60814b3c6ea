/** The stores, the servers and the processes of one history. */
import type { TurnQueueName } from '../../lib/backend/queue.ts';
import type { Condition } from '../../lib/backend/table.ts';
import type { Runtime } from '../../lib/jobs/runtime.ts';
import { tick } from '../../lib/jobs/tick.ts';
import { workTurns } from '../../lib/jobs/worker.ts';
import { NO_METRICS } from '../../lib/metrics.ts';
import { readBody } from '../../lib/reader/read-page.ts';
import type { Reader } from '../../lib/reader/reader.ts';
import { indexBatches } from '../../lib/search/indexer.ts';
import { watchIndex } from '../../lib/search/reindex.ts';
import { type CrawlerOptions, createCrawler } from '../../lib/worker/handlers.ts';
import { runWorkers } from '../../lib/worker/local.ts';
import { faultyBackend, InjectedError } from './faults.ts';
import { createMemory } from './memory.ts';
import type { Random } from './random.ts';
import type { Scenario } from './scenario.ts';
import { createServers } from './servers.ts';
import { createProcess, createTime } from './time.ts';

const operator = { allowPrivate: true, allowCidrs: [] };

type Main = (runtime: Runtime, tools: CrawlerOptions) => Promise<unknown>;

function ignoring(attribute: string | undefined) {
  const alter = (condition: Condition): Condition => {
    if ('all' in condition) return { all: condition.all.map(alter) };
    if ('any' in condition) return { any: condition.any.map(alter) };
    return 'attribute' in condition && condition.attribute === attribute ? { all: [] } : condition;
  };
  return alter;
}

function count(counts: Map<string, number>, subject: unknown) {
  const host = String(subject).replace('host:', '');
  counts.set(host, (counts.get(host) ?? 0) + 1);
}

const pollOf = ({ timing }: Runtime) => ({ max: 10, waitMs: 20_000, visibilityMs: 4 * timing.leaseMs });

const fetcherOf =
  (queue: TurnQueueName): Main =>
  async (runtime, tools) => {
    const { takeTurn } = createCrawler(runtime, tools);
    for (;;) {
      const deliveries = await runtime.backend[queue].receive(pollOf(runtime));
      await workTurns(runtime, takeTurn, { queue, deliveries, stopAt: runtime.clock.now() + runtime.timing.turnMs });
    }
  };

const indexer: Main = async (runtime) => {
  for (;;) {
    const deliveries = await runtime.backend.documents.receive(pollOf(runtime));
    const failed = await indexBatches(runtime, deliveries);
    for (const each of deliveries) if (!failed.includes(each)) await runtime.backend.documents.delete(each.receipt);
  }
};

/** Every comparison of the attribute `without`, in a write's condition, is taken to hold. */
export function createWorld(random: Random, scenario: Scenario, without?: string) {
  const { weather, platform, timing, faults, sites, workers } = scenario;
  const time = createTime();
  const memory = createMemory(time, random, faults, ignoring(without));
  const servers = createServers(time, random, sites);
  const [takeovers, interruptions] = [new Map<string, number>(), new Map<string, number>()];
  const failures: unknown[] = [];
  const fail = (error: unknown) => error instanceof InjectedError || failures.push(error);

  /** Starts a process, and another whenever it dies or throws. Resolves once one has run to its end. */
  function keepRunning<T>(main: (runtime: Runtime, tools: CrawlerOptions) => Promise<T>): Promise<T> {
    const { promise, resolve } = Promise.withResolvers<T>();
    const restart = () => time.after(random.int(1, timing.leaseMs), () => resolve(keepRunning(main)));
    const process = createProcess(time, restart);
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
        if (sites.pages.get(request.url)?.kind === 'poison') process.kill();
        await process.clock.sleep(1);
        return time.hold(readBody(request));
      },
    };
    const backend = faultyBackend(memory, process, random, faults);
    const runtime = { backend, timing, log, metrics: NO_METRICS, clock: process.clock, token: random.token };
    main(runtime, { operator, reader, web: servers.clientOf(process) }).then(resolve, (error) => {
      fail(error);
      process.kill();
    });
    return promise;
  }

  const laptop: Main = (runtime, tools) =>
    runWorkers(runtime, { ...tools, signal: new AbortController().signal, capacity: random.pick([2, 10]) });
  const scheduler: Main = async (runtime) => {
    for (;;)
      await Promise.all([
        tick(runtime),
        watchIndex(runtime),
        runtime.clock.sleep(weather === 'slow queries' ? 1000 : 60_000),
      ]);
  };
  const mains = platform === 'laptop' ? [laptop] : [fetcherOf('turns'), fetcherOf('express')];
  for (let i = 0; i < workers; i++) for (const main of mains) keepRunning(main);
  if (platform === 'functions') for (const main of [indexer, scheduler, scheduler]) keepRunning(main);

  memory.table.watchers.push((before, after) => {
    if (!after?.owner || !before?.owner || after.owner === before.owner) return;
    count(takeovers, after.subject);
    count(interruptions, after.subject);
  });

  return { time, sites, memory, servers, takeovers, interruptions, failures, fail, keepRunning };
}

export type World = ReturnType<typeof createWorld>;
