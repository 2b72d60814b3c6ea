/** A crawl's own record. It stays under 1 KB, since every host reads it all the time; settings are a blob. */
import { checkFormat } from '../backend/format.ts';
import type { Condition, Key, Table } from '../backend/table.ts';
import type { CrawlStatus, StopReason } from '../model.ts';
import { type Reminder, reminderAttributes } from './reminders.ts';
import type { Tally } from './tally.ts';

export type CrawlRecord = {
  id: string;
  format: number;
  status: CrawlStatus;
  run: number;
  /** Raised before a host's marker is closed: see `markers.ts`. */
  epoch: number;
  /** Raised by each pause, resume and cancel. */
  steered: number;
  settingsBlob: string;
  /** How many seeds have been handed to their hosts. */
  seeded: number;
  /** Raised when a seed's redirect widens the scope. */
  scopeRevision: number;
  createdAt: number;
  runStartedAt: number;
  finishedAt?: number;
  stopReason?: StopReason;
  stopMessage?: string;
  /** Exact once finished. Until then a cached sum, kept only for crawls with many hosts. */
  tally?: Tally;
};

export const crawlPartition = (id: string): string => `crawl#${id}`;
const keyOf = (id: string): Key => ({ pk: crawlPartition(id), sk: 'crawl' });

const sameRun = (crawl: CrawlRecord): Condition => ({ attribute: 'run', is: '=', value: crawl.run });
const inRun = (crawl: CrawlRecord): Condition[] => [
  { attribute: 'steered', is: '=', value: crawl.steered },
  { attribute: 'status', is: '=', value: crawl.status },
];

export async function readCrawls(table: Table, ids: string[]): Promise<(CrawlRecord | undefined)[]> {
  const crawls = (await table.getMany(ids.map(keyOf))) as (CrawlRecord | undefined)[];
  for (const crawl of crawls) if (crawl) checkFormat(crawl.format, `Crawl ${crawl.id}`);
  return crawls;
}

export async function readCrawl(table: Table, id: string): Promise<CrawlRecord | undefined> {
  return (await readCrawls(table, [id]))[0];
}

/** Does nothing where the crawl exists. */
export async function insertCrawl(table: Table, crawl: CrawlRecord, reminder: Reminder): Promise<void> {
  const key = keyOf(crawl.id);
  await table.put({ ...key, ...crawl, ...reminderAttributes(key, reminder) }, { absent: 'pk' });
}

/** False where the crawl has ended, or somebody else has steered it, since it was `seen`. */
export async function steerCrawl(
  table: Table,
  seen: CrawlRecord,
  change: Partial<CrawlRecord>,
  reminder: Reminder,
): Promise<boolean> {
  const key = keyOf(seen.id);
  const set = { ...change, steered: seen.steered + 1, ...reminderAttributes(key, reminder) };
  return Boolean(await table.update(key, { set }, { all: inRun(seen) }));
}

export async function advanceSeeding(table: Table, crawl: CrawlRecord, seeded: number): Promise<void> {
  const behind: Condition = { attribute: 'seeded', is: '<', value: seeded };
  await table.update(keyOf(crawl.id), { set: { seeded } }, { all: [sameRun(crawl), behind] });
}

export async function raiseCounter(table: Table, id: string, counter: 'epoch' | 'scopeRevision'): Promise<void> {
  await table.update(keyOf(id), { add: { [counter]: 1 } }, { present: 'pk' });
}

export async function cacheTally(table: Table, crawl: CrawlRecord, tally: Tally): Promise<void> {
  await table.update(keyOf(crawl.id), { set: { tally } }, { all: [...inRun(crawl), { absent: 'finishedAt' }] });
}

export type Ending = Pick<CrawlRecord, 'status' | 'finishedAt' | 'stopReason' | 'stopMessage' | 'tally'>;

/** Ends the run, unless a marker was closed or the crawl was steered since `seen` was read. */
export async function finishCrawl(table: Table, seen: CrawlRecord, ending: Ending): Promise<boolean> {
  const sameEpoch: Condition = { attribute: 'epoch', is: '=', value: seen.epoch };
  return Boolean(await table.update(keyOf(seen.id), { set: { ...ending } }, { all: [...inRun(seen), sameEpoch] }));
}
