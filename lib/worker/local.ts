/** All that AWS runs as separate functions, in one long-lived process. */
import type { Runtime } from '../jobs/runtime.ts';
import { tick } from '../jobs/tick.ts';
import type { TurnHandler } from '../jobs/turn.ts';
import { serveTurns } from '../jobs/worker.ts';
import type { OperatorSettings } from '../operator.ts';
import { indexBatches } from '../search/indexer.ts';
import { watchIndex } from '../search/reindex.ts';
import { flushRows } from '../warehouse/load.ts';
import type { Renderer } from '../web/browser/renderer.ts';
import { type CrawlerOptions, createCrawler } from './handlers.ts';

const DEFAULT_CAPACITY = 256;
const WATCH_INDEX_MS = 5_000;

export interface WorkerOptions extends Omit<CrawlerOptions, 'renderer'> {
  signal: AbortSignal;
  /** How many hosts are worked side by side. */
  capacity?: number;
  /** How often to look for overdue work. */
  tickMs?: number;
  /** Hears of the end of each turn. */
  afterTurn?(subject: string): void;
}

/** Most crawls never need a browser, and should not pay for loading its driver. */
function lazyBrowser(operator: OperatorSettings): Renderer {
  let loaded: Promise<Renderer> | undefined;
  return {
    async render(request, signal) {
      loaded ??= import('../web/browser/local-renderer.ts').then((module) =>
        module.createBrowserRenderer({ operator }),
      );
      return (await loaded).render(request, signal);
    },
    close: async () => (await loaded)?.close(),
  };
}

async function indexSome(runtime: Runtime, signal: AbortSignal): Promise<void> {
  const { documents } = runtime.backend;
  const { pollMs, leaseMs } = runtime.timing;
  const deliveries = await documents.receive({ max: 10, waitMs: pollMs, visibilityMs: leaseMs, signal });
  const failed = await indexBatches(runtime, deliveries);
  for (const delivery of deliveries) if (!failed.includes(delivery)) await documents.delete(delivery.receipt);
}

/** Runs until the signal fires, then commits what it has, releases its leases and writes waiting rows. Trouble goes to the log, and is tried again. */
export async function runWorkers(runtime: Runtime, options: WorkerOptions): Promise<void> {
  const { clock, log, timing } = runtime;
  const { signal, capacity = DEFAULT_CAPACITY, tickMs = timing.pollMs } = options;

  async function repeat(what: string, restMs: number, step: () => Promise<void>): Promise<void> {
    while (!signal.aborted) {
      try {
        await step();
        if (restMs > 0) await clock.sleep(restMs, signal);
      } catch (error) {
        log.error(`${what} failed`, error);
        await clock.sleep(timing.resendMs, signal);
      }
    }
  }

  const crawler = createCrawler(runtime, { ...options, renderer: lazyBrowser(options.operator) });
  const takeTurn: TurnHandler = (turn) => crawler.takeTurn(turn).finally(() => options.afterTurn?.(turn.subject));
  await Promise.all([
    serveTurns(runtime, takeTurn, { capacity, signal }),
    repeat('Indexing', 0, () => indexSome(runtime, signal)),
    repeat('The tick', tickMs, () => tick(runtime)),
    repeat('Watching the index', WATCH_INDEX_MS, () => watchIndex(runtime)),
  ]);
  await flushRows(runtime, options.operator).catch((error: unknown) =>
    log.error('Rows wait for the next worker', error),
  );
  await crawler.close();
}
