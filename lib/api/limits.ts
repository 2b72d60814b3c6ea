/** The API's defaults and limits. Free of zod, so that the command line's help can quote them and still start quickly. */
import type { CrawlSettings } from '../model.ts';
import { MAX_DELAY_MS } from '../operator.ts';

export const DEFAULT_SETTINGS = {
  scope: 'host',
  max_depth: 20,
  max_pages: 10_000,
  crawl_delay_ms: 500,
  host_concurrency: 1,
  render: 'auto',
  sitemaps: true,
  max_bytes: 10_000_000,
  webhook_format: 'json',
} as const satisfies Partial<CrawlSettings>;

/** The least and the most, both allowed. */
export const SETTING_RANGES = {
  max_depth: [0, 1_000],
  max_pages: [1, 100_000_000],
  crawl_delay_ms: [0, MAX_DELAY_MS],
  host_concurrency: [1, 16],
  max_bytes: [1, 50_000_000],
} as const;

export const MAX_SEEDS = 10_000;
export const MAX_NAME_LENGTH = 100;
export const MAX_HOST_LENGTH = 255;
export const MAX_ALLOWED_HOSTS = 1_000;
export const MAX_GLOBS = 100;
export const MAX_GLOB_LENGTH = 250;
export const MAX_SELECTORS = 50;
export const MAX_SELECTOR_LENGTH = 500;
export const MAX_HEADER_ORIGINS = 100;
/** For one origin, as is the next. Servers refuse much more. */
export const MAX_HEADERS = 20;
export const MAX_HEADER_BYTES = 8_000;
export const MAX_KEEP_DAYS = 36_500;
export const MAX_WEBHOOK_URL_LENGTH = 2_000;
export const WEBHOOK_FORMATS = ['json', 'slack'] as const;

export const MONITOR_SCHEDULES = { listing: '20m', live: '15m' } as const;
export const MAX_ARTICLE_HOSTS = 100;
export const MAX_LABELS = 30;
export const MAX_LABEL_NAME_LENGTH = 100;
export const MAX_LABEL_LENGTH = 500;
/** In one request. */
export const MAX_IMPORTED_MONITORS = 200;

/** In base64 this still fits Lambda's 6 MB for a request. */
export const MAX_REQUEST_BYTES = 4_000_000;
export const MAX_IDEMPOTENCY_KEY_LENGTH = 255;
export const MAX_CURSOR_LENGTH = 4_096;

export const LIST_LIMIT = { usual: 100, most: 1_000 };
export const SEARCH_LIMIT = { usual: 10, most: 100 };
export const MAX_SEARCHED_CRAWLS = 100;

export const MAX_KEYS = 200;
export const MAX_KEY_ORIGINS = 20;
/** Requests a minute, as is the next. */
export const DEFAULT_RATE_LIMIT = 600;
/** A key's requests are counted in one item, and an item takes only so many writes a second. */
export const MAX_RATE_LIMIT = 6_000;
/** A read key's stream of progress ends after this, so that a key that was revoked cannot go on listening. */
export const READ_KEY_STREAM_MS = 10_000;

export const CONTENT_FORMATS = ['text', 'markdown', 'raw'] as const;
export type ContentFormat = (typeof CONTENT_FORMATS)[number];

export const MAX_RUN = 1_000_000_000;

/** Well within the minute after which many proxies cut an idle connection. */
export const HEARTBEAT_MS = 15_000;
export const RECONNECT_MS = 1_000;

/** Counting a crawl of many hosts takes a while. Resting this many times as long keeps it from slowing the crawl. */
const REST_PER_READ = 10;
const MAX_REST_MS = 5_000;

export function restAfterReadMs(leastMs: number, tookMs: number): number {
  return Math.min(MAX_REST_MS, Math.max(leastMs, tookMs * REST_PER_READ));
}
