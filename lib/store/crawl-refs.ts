/** Crawl ids, and finding a crawl by its id or its name. */
import type { Table } from '../backend/table.ts';
import { GossamerError } from '../errors.ts';
import { type CrawlRecord, readCrawl } from './crawls.ts';
import { readClaim } from './directory.ts';

export const CRAWL_ID = /^[0-9a-f]{20}$/;

/** Starts with the time, so that ids sort by age. */
export const newCrawlId = (now: number, token: string): string => now.toString(16).padStart(11, '0') + token.slice(-9);

export async function findCrawl(table: Table, ref: string): Promise<CrawlRecord> {
  let crawl = CRAWL_ID.test(ref) ? await readCrawl(table, ref) : undefined;
  if (!crawl) {
    const claim = await readClaim(table, 'name', ref);
    crawl = claim && (await readCrawl(table, claim.id));
  }
  if (crawl) return crawl;
  throw new GossamerError(
    'not_found',
    `No crawl has the id or name ${JSON.stringify(ref.slice(0, 100))}. List the crawls to find it.`,
  );
}
