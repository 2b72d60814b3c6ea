import type { CrawlSettings } from '../../../model.ts';

export interface Setting {
  name: keyof CrawlSettings;
  label: string;
  hint?: string;
  kind?: 'number' | 'lines' | 'boolean';
  /** Values and their words. The first is the server's default. */
  choices?: Record<string, string>;
}

export const SETTINGS: Setting[] = [
  { name: 'name', label: 'Name', hint: 'Stands for the id in commands.' },
  { name: 'scope', label: 'Scope', choices: { host: 'The whole site', path: "Only the address's folder" } },
  { name: 'schedule', label: 'Schedule', hint: 'Such as 6h, or a cron line in UTC.' },
  { name: 'max_pages', label: 'Page limit', kind: 'number', hint: 'In one run.' },
  { name: 'max_depth', label: 'Depth limit', kind: 'number', hint: 'In links from the first page.' },
  { name: 'max_bytes', label: 'Largest page (bytes)', kind: 'number' },
  { name: 'include', label: 'Include', kind: 'lines', hint: 'One glob a line, such as /docs/**' },
  { name: 'exclude', label: 'Exclude', kind: 'lines', hint: 'One glob a line. These win.' },
  { name: 'allowed_hosts', label: 'Allowed hosts', kind: 'lines', hint: 'One a line, such as *.example.com' },
  {
    name: 'crawl_delay_ms',
    label: 'Delay between requests (ms)',
    kind: 'number',
    hint: 'A longer one in robots.txt wins.',
  },
  { name: 'host_concurrency', label: 'Requests at once', kind: 'number', hint: 'To each host.' },
  {
    name: 'render',
    label: 'Use a browser',
    choices: { auto: 'Where a page needs one', never: 'Never', always: 'Always' },
  },
  { name: 'sitemaps', label: 'Sitemaps', kind: 'boolean', choices: { true: 'Read them', false: 'Ignore them' } },
  { name: 'content_selector', label: 'Content selector', hint: 'CSS for the main content.' },
  { name: 'keep_days', label: 'Keep old versions (days)', kind: 'number' },
  { name: 'ignore_selectors', label: 'Leave out', kind: 'lines', hint: 'One CSS selector a line.' },
];

function parse(kind: Setting['kind'], typed: string): unknown {
  if (kind === 'lines') return typed.split(/\s*\n\s*/);
  if (kind === 'boolean') return typed === 'true';
  // What is not a number goes as typed, and the server says what it must be.
  return kind === 'number' && Number.isFinite(Number(typed)) ? Number(typed) : typed;
}

/** An empty field is left out, so the defaults are the server's alone. */
export function settingsOf(form: FormData): object {
  const typed = (name: string): string => String(form.get(name) ?? '').trim();
  const given = SETTINGS.filter(({ name }) => typed(name)).map(({ name, kind }) => [name, parse(kind, typed(name))]);
  return { seed_urls: typed('seed_urls').split(/\s+(?=https?:\/\/)/), ...Object.fromEntries(given) };
}

/** The API begins a refusal with the name of its field. Any other goes beside the address. */
export function placeError(message: string): { name: string; message: string } {
  const [, name = '', first = '', rest = ''] = /^(\w+)(?:\[\d+\])?:? (.)(.*)$/s.exec(message) ?? [];
  const isField = name === 'seed_urls' || SETTINGS.some((setting) => setting.name === name);
  return isField ? { name, message: first.toUpperCase() + rest } : { name: 'seed_urls', message };
}
