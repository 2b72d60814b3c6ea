import type { NewCrawl } from '../../api/client.ts';
import { MAX_SEEDS } from '../../api/limits.ts';
import type { CrawlSettings } from '../../model.ts';
import { refOf, seedsOf, settingRows } from '../describe.ts';
import { follow } from '../follow.ts';
import { headersFrom } from '../headers.ts';
import { commandLine } from '../invocation.ts';
import { type CommonOptions, refuseDetachInFolder, usageError } from '../options.ts';
import { readSeeds } from '../seeds.ts';
import { noteIfAllPaused, type Session, withSession } from '../session.ts';
import { stopSignal } from '../stop.ts';
import { columns, count, note, print, toJson } from '../terminal.ts';
import { refuseToRuinCrawls } from '../unfinished.ts';

/** The API checks the values. */
interface CrawlOptions
  extends CommonOptions,
    Partial<Pick<CrawlSettings, 'name' | 'scope' | 'include' | 'exclude' | 'render' | 'sitemaps'>> {
  seeds?: string;
  allowedHosts?: string[];
  maxDepth?: number;
  maxPages?: number;
  delayMs?: number;
  hostConcurrency?: number;
  maxBytes?: number;
  header?: string[];
  contentSelector?: string;
  ignoreSelector?: string[];
  /** The API's spelling of the same flag. */
  ignoreSelectors?: string[];
  detach?: boolean;
}

export async function crawl(options: CrawlOptions, urls: string[]): Promise<void> {
  refuseDetachInFolder(options);
  const settings = await settingsOf(options, await seedsFrom(urls, options));

  const start = async (session: Session): Promise<void> => {
    if (session.folder) await refuseToRuinCrawls(session.folder);
    const started = await session.client.createCrawl(settings);
    const stop = stopSignal();
    const rows = [['id', started.id], ...settingRows(started), [session.folder ? 'folder' : 'api', session.place]];
    note(`Crawling ${seedsOf(started)}`, ...columns(rows, '  '));
    if (!options.detach) return follow(session, started, stop);
    await print(options.json ? toJson(started) : started.id);
    note(`To see how it goes: ${commandLine(options, 'status', refOf(started))}`);
    await noteIfAllPaused(session);
  };
  await withSession(options, start, { create: true });
}

async function seedsFrom(urls: string[], options: CrawlOptions): Promise<string[]> {
  const seeds = [...new Set([...urls, ...(options.seeds === undefined ? [] : await readSeeds(options.seeds))])];
  if (seeds.length === 0) {
    throw usageError(`Give a URL or --seeds FILE, as in: ${commandLine(options, 'crawl', 'https://example.com/')}`);
  }
  if (seeds.length > MAX_SEEDS) {
    throw usageError(`That is ${count(seeds.length, 'seed')}, and a crawl takes ${count(MAX_SEEDS)}: split them`);
  }
  return seeds;
}

async function settingsOf(options: CrawlOptions, seeds: string[]): Promise<NewCrawl> {
  return {
    seed_urls: seeds,
    name: options.name,
    scope: options.scope,
    allowed_hosts: options.allowedHosts?.flatMap((hosts) => hosts.split(',')),
    include: options.include,
    exclude: options.exclude,
    max_depth: options.maxDepth,
    max_pages: options.maxPages,
    crawl_delay_ms: options.delayMs,
    host_concurrency: options.hostConcurrency,
    render: options.render,
    sitemaps: options.sitemaps,
    max_bytes: options.maxBytes,
    headers: options.header && (await headersFrom(options.header, seeds)),
    content_selector: options.contentSelector,
    ignore_selectors: [...(options.ignoreSelector ?? []), ...(options.ignoreSelectors ?? [])],
  };
}
