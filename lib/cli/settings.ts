/** From the flags of `crawl` and `update` to a crawl's settings. */
import { MAX_SEEDS } from '../api/limits.ts';
import type { CrawlSettings } from '../model.ts';
import { readSeeds } from './files/seeds.ts';
import { headersFrom } from './headers.ts';
import { commandLine } from './invocation.ts';
import { type CommonOptions, usageError } from './options.ts';
import { count } from './terminal.ts';

/** The API checks the values. */
export interface SettingOptions
  extends CommonOptions,
    Partial<Pick<CrawlSettings, 'name' | 'scope' | 'include' | 'exclude' | 'render' | 'sitemaps' | 'schedule'>> {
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
  keepDays?: number;
  webhookUrl?: string;
  webhookSecret?: string;
  webhookFormat?: CrawlSettings['webhook_format'];
}

export async function seedsFrom(urls: string[], options: SettingOptions): Promise<string[]> {
  const seeds = [...new Set([...urls, ...(options.seeds === undefined ? [] : await readSeeds(options.seeds))])];
  if (seeds.length === 0) {
    throw usageError(`Give a URL or --seeds FILE, as in: ${commandLine(options, 'crawl', 'https://example.com/')}`);
  }
  if (seeds.length > MAX_SEEDS) {
    throw usageError(`That is ${count(seeds.length, 'seed')}, and a crawl takes ${count(MAX_SEEDS)}: split them`);
  }
  return seeds;
}

/** Only what was typed has a value. A header that names no origin is for those of the `seeds`. */
export async function settingsOf(options: SettingOptions, seeds: string[]): Promise<Partial<CrawlSettings>> {
  const ignored = [...(options.ignoreSelector ?? []), ...(options.ignoreSelectors ?? [])];
  return {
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
    ignore_selectors: ignored.length > 0 ? ignored : undefined,
    schedule: options.schedule,
    keep_days: options.keepDays,
    webhook_url: options.webhookUrl,
    webhook_secret: options.webhookSecret,
    webhook_format: options.webhookFormat,
  };
}
