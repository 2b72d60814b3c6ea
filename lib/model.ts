/** Crawls and pages as the API shows them, hence the snake_case. */

export const PAGE_STATUSES = ['queued', 'fetched', 'redirected', 'skipped', 'failed', 'gone'] as const;
export type PageStatus = (typeof PAGE_STATUSES)[number];
export type Counts = Record<PageStatus, number>;

export const CRAWL_STATUSES = ['running', 'paused', 'completed', 'cancelled'] as const;
export type CrawlStatus = (typeof CRAWL_STATUSES)[number];

export const STOP_REASONS = ['exhausted', 'max_pages', 'nothing_fetched'] as const;
export type StopReason = (typeof STOP_REASONS)[number];

/** Checked, with every default filled in. */
export interface CrawlSettings {
  /** Normalised, each once. */
  seed_urls: string[];
  name: string | null;
  scope: 'host' | 'path';
  /** Lower-case ASCII names, or `*.example.com`. Null means the seeds' hosts, their `www.` twins, and where a seed redirects to. */
  allowed_hosts: string[] | null;
  include: string[];
  exclude: string[];
  max_depth: number;
  max_pages: number;
  crawl_delay_ms: number;
  host_concurrency: number;
  render: 'auto' | 'never' | 'always';
  sitemaps: boolean;
  max_bytes: number;
  /** By origin, with names in lower case. Secret: never shown, archived or logged. */
  headers: Record<string, Record<string, string>>;
  content_selector: string | null;
  ignore_selectors: string[];
  /** An interval such as `6h`, or a cron line in UTC. */
  schedule: string | null;
  /** How long superseded versions stay. Null is for ever. */
  keep_days: number | null;
  webhook_url: string | null;
  /** Secret. Shown once, and only where Gossamer made it. */
  webhook_secret: string | null;
  webhook_format: 'json' | 'slack';
}

export interface Crawl extends Omit<CrawlSettings, 'headers' | 'webhook_secret'> {
  id: string;
  /** The origins that have `headers`. */
  header_origins: string[];
  status: CrawlStatus;
  run: number;
  created_at: string;
  run_started_at: string;
  finished_at: string | null;
  /** When the schedule starts the next run. Null while one is under way. */
  next_run_at: string | null;
  /** A change of settings is still being applied to the stored pages. */
  settling: boolean;
  stop_reason: StopReason | null;
  stop_message: string | null;
  counts: Counts;
  /** How many pages have each reason, such as `{ robots: 3, http_404: 1 }`. */
  reasons: Record<string, number>;
}

/** The answer to the one request for which a secret was made has it. */
export type CrawlWithSecret = Crawl & { webhook_secret?: string };

/** A field that is left out stays as it is, and null puts it back to its default. */
export type SettingsChange = { [Field in keyof CrawlSettings]?: CrawlSettings[Field] | null };

export interface Page {
  id: string;
  url: string;
  depth: number;
  parent_url: string | null;
  status: PageStatus;
  reason: string | null;
  /** The reason in words. */
  message: string | null;
  http_status: number | null;
  redirect_to: string | null;
  content_type: string | null;
  title: string | null;
  language: string | null;
  rendered: boolean;
  indexed: boolean;
  versions: number;
  fetched_at: string | null;
}

/** How a URL was reached, or why it was not. */
export interface Explanation {
  /** Normalised. */
  url: string;
  /** `unseen` for a URL that never became a page. */
  status: PageStatus | 'unseen';
  reason: string | null;
  /** The rule, and the setting that would let the URL in. */
  message: string;
  /** From a seed to the URL. Empty where no link to it was found. */
  path: string[];
}

export interface Version {
  version: number;
  /** The run that first found it. */
  run: number;
  fetched_at: string;
  content_hash: string;
  title: string;
}

export const CHANGE_KINDS = ['added', 'changed', 'removed'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

export interface ChangedPage extends Page {
  change: ChangeKind;
  /** The version that it had at the end of the earlier run. Null for an added page. */
  from_version: number | null;
  /** And at the end of the later one. Null for a removed page. */
  to_version: number | null;
}

export interface List<T> {
  items: T[];
  next_cursor: string | null;
}

export interface Host {
  name: string;
  /** Nothing is requested from a blocked host, and its waiting pages are skipped. */
  blocked: boolean;
  /** The operator's least delay for it, for every job. */
  delay_ms: number | null;
  state: 'idle' | 'fetching' | 'waiting';
  jobs: { kind: 'crawl' | 'monitor' | 'robots'; id: string }[];
  pace: {
    /** The delay that the last request was sent under. */
    delay_ms: number | null;
    last_request_at: string | null;
    next_request_at: string | null;
    /** What `next_request_at` is waiting for, while that is in the future. */
    waiting_for: 'delay' | 'retry_after' | 'back_off' | null;
    failures_in_a_row: number;
  };
  /** One for each origin that was last fetched from. */
  robots: {
    url: string;
    state: 'rules' | 'redirect' | 'unreachable' | 'unknown';
    rules: number | null;
    crawl_delay_ms: number | null;
    message: string | null;
    read_at: string | null;
  }[];
}

export interface CrawlHost extends Omit<Host, 'jobs'> {
  /** How many others take turns with the crawl on this host. */
  other_jobs: number;
  /** Of one crawl's pages on this host. */
  counts: Counts;
}

export interface Reindex {
  id: string;
  /** Null for every crawl. */
  crawl_id: string | null;
  status: 'running' | 'completed';
  /** How many pages have been handed to the index so far. */
  pages: number;
  created_at: string;
  finished_at: string | null;
}

export const isoTime = (time: number | undefined): string | null =>
  time === undefined ? null : new Date(time).toISOString();

export const EXPORT_FORMATS = ['jsonl', 'csv', 'warc', 'markdown'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface Export {
  id: string;
  crawl_id: string;
  format: ExportFormat;
  since_run: number | null;
  status: 'running' | 'completed' | 'failed';
  /** Why it failed. */
  message: string | null;
  /** So far, as is the next. */
  pages: number;
  bytes: number;
  created_at: string;
  finished_at: string | null;
  /** When the export and its file are removed. */
  expires_at: string | null;
  /** Needs no key, and soon stops working. Each read of the export gives a new one. */
  download_url: string | null;
}

/** What the page does not say is null or empty, never guessed. */
export interface ArticleFields {
  url: string;
  headline: string | null;
  description: string | null;
  authors: string[];
  published_at: string | null;
  language: string | null;
  main_image_url: string | null;
  breadcrumbs: string[];
  /** Plain text. */
  body: string;
}

export interface Article extends ArticleFields {
  id: string;
  extracted_at: string;
}

/** Stands for a crawl's id in the search index. No crawl's id has this shape. */
export const ARTICLES_CRAWL_ID = 'articles';

export const MONITOR_KINDS = ['listing', 'live'] as const;

/** Checked, with every default filled in. */
export interface MonitorSettings {
  kind: (typeof MONITOR_KINDS)[number];
  url: string;
  schedule: string;
  paused: boolean;
  labels: Record<string, string>;
  /** Host patterns. Null means the publisher's own domain. */
  article_hosts: string[] | null;
  headers: CrawlSettings['headers'];
  webhook_url: string | null;
  webhook_secret: string | null;
  webhook_format: CrawlSettings['webhook_format'];
  crawl_delay_ms: number;
}

export interface MonitorRun {
  started_at: string;
  finished_at: string;
  /** Why the listing could not be read. */
  error: string | null;
  /** Names the first items of a live list that were passed over. */
  warning: string | null;
  /** How many articles the listing showed, how many were new to this monitor or updated, and how many could not be read. */
  listed: number;
  new: number;
  failed: number;
}

export interface Monitor extends Omit<MonitorSettings, 'headers' | 'webhook_secret'> {
  id: string;
  header_origins: string[];
  created_at: string;
  /** How many have ended, with their articles or in failure. */
  runs: number;
  running: boolean;
  last_run: MonitorRun | null;
  failures_in_a_row: number;
  next_run_at: string | null;
}

/** One listing showed one article. */
export interface Discovery {
  id: string;
  monitor_id: string;
  listing_url: string;
  article_id: string;
  url: string;
  /** From 1, in the listing's order. */
  position: number;
  labels: Record<string, string>;
  discovered_at: string;
}

export const KEY_SCOPES = ['read', 'search'] as const;
export type KeyScope = (typeof KEY_SCOPES)[number];

export interface ApiKey {
  id: string;
  name: string | null;
  scope: KeyScope;
  crawl_ids: string[];
  origins: string[];
  /** Requests a minute. */
  rate_limit: number | null;
  created_at: string;
}

export type NewApiKey = Pick<ApiKey, 'scope' | 'crawl_ids'> & Partial<Pick<ApiKey, 'name' | 'origins' | 'rate_limit'>>;
