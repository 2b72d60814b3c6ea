/** The names and hashes that keys are made of, on which all stored data depends, and reading a range of keys. */
import { hash } from 'node:crypto';
import type { Item, Key, KeyRange, Table } from '../backend/table.ts';
import { hostOf } from '../web/url/normalise.ts';

const HOST_KEY_LENGTH = 16;
const URL_KEY_LENGTH = 20;
export const PAGE_ID = new RegExp(`^[0-9a-f]{${HOST_KEY_LENGTH + URL_KEY_LENGTH}}$`);

export const digest = (text: string | Uint8Array, length = 32): string => hash('sha256', text).slice(0, length);
export const hostKey = (host: string): string => digest(host, HOST_KEY_LENGTH);
export const urlKey = (url: string): string => digest(url, URL_KEY_LENGTH);

/** A page's place in its crawl. Its id is the two keys joined. */
export type PageAddress = { hostKey: string; urlKey: string };

export const addressOf = (url: string): PageAddress => ({ hostKey: hostKey(hostOf(url)), urlKey: urlKey(url) });
export const pageId = (address: PageAddress): string => address.hostKey + address.urlKey;

export function parsePageId(id: string): PageAddress | undefined {
  return PAGE_ID.test(id) ? { hostKey: id.slice(0, HOST_KEY_LENGTH), urlKey: id.slice(HOST_KEY_LENGTH) } : undefined;
}

/** Holds a crawl's settings and batches. */
export const archiveFolder = (crawlId: string): string => `crawls/${crawlId}/`;

/** A number that sorts as text. */
export const ordinal = (value: number): string => String(value).padStart(12, '0');

/** One partition takes 1,000 writes a second, so what many hosts write is spread over several, by a hash's first digit. */
export const SHARDS = [...'0123456789abcdef'];
export const shardOf = (hash: string): string => hash.charAt(0);

export function dueAttributes(key: Key, dueAt: number | undefined): Pick<Item, 'dueShard' | 'dueAt'> {
  return { dueShard: dueAt === undefined ? undefined : digest(key.pk + key.sk, 1), dueAt };
}

/** Reads the first `limit` items of a range, or all if it has fewer, however short the table's pages are. */
export async function collect<T>(table: Table, range: KeyRange): Promise<(T & Key)[]> {
  const items: Item[] = [];
  let after = range.after;
  do {
    const page = await table.query({ ...range, after, limit: range.limit - items.length });
    items.push(...page.items);
    after = page.next;
  } while (after !== undefined && items.length < range.limit);
  return items as (T & Key)[];
}

/** Walks every item of a range, a page at a time. */
export async function* walk<T>(table: Table, range: KeyRange): AsyncGenerator<T & Key> {
  let after = range.after;
  do {
    const page = await table.query({ ...range, after });
    yield* page.items as (T & Key)[];
    after = page.next;
  } while (after !== undefined);
}
