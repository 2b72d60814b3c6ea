/**
 * What search had of each page at any run. Every commit logs the state that it replaces, whatever the cause, so a page's
 * state at a moment is the `before` of its first later entry, or else its row's.
 *
 * A moment is the number of a run, or that and a half for the time between its end and the next one's start.
 */
import type { Table } from '../../backend/table.ts';
import { storedIsOlder } from '../conditions.ts';
import { addressOf, ordinal, urlKey, walk } from '../keys.ts';
import type { StoredContent } from './batches.ts';
import { isIndexed, type PageRow } from './pages.ts';

/** All that makes a page's chunks, beside its URL. A page that is not in search has no state. */
export type IndexedState = { content: StoredContent; language?: string };

export type IndexLogEntry = {
  url: string;
  moment: number;
  /** The batch that made the change. */
  madeBy: number;
  before?: IndexedState;
};

const ENTRIES_A_QUERY = 100;

export const momentAfter = (run: number): number => run + 0.5;

export const indexedStateOf = (row: PageRow | undefined): IndexedState | undefined =>
  row?.content && isIndexed(row) ? { content: row.content, language: row.language } : undefined;

/** Compares by record and not by hash, since in format 1 two readings with one hash may differ in their Markdown. */
export const isSameState = (a: IndexedState | undefined, b: IndexedState | undefined): boolean =>
  a?.content.blob === b?.content.blob && a?.content.text[0] === b?.content.text[0] && a?.language === b?.language;

export const indexLogPartition = (crawlId: string, hostKey: string): string => `indexlog#${crawlId}#${hostKey}`;
const positionOf = (url: string, moment: number): string => `${urlKey(url)}#${ordinal(2 * moment)}`;

/** Writes a batch's entries, and never over those that a later batch has repointed. */
export function writeIndexLog(
  table: Table,
  crawlId: string,
  hostKey: string,
  batch: number,
  entries: IndexLogEntry[],
): Promise<void> {
  const pk = indexLogPartition(crawlId, hostKey);
  return table.putMany(
    entries.map((entry) => ({
      item: { ...entry, pk, sk: `${positionOf(entry.url, entry.moment)}#${ordinal(entry.madeBy)}`, batch },
      condition: storedIsOlder('batch', batch),
    })),
  );
}

/** Walks a page's entries from a moment on, oldest first. */
export function walkIndexLog(table: Table, crawlId: string, url: string, from: number): AsyncGenerator<IndexLogEntry> {
  return walk<IndexLogEntry>(table, {
    pk: indexLogPartition(crawlId, addressOf(url).hostKey),
    prefix: `${urlKey(url)}#`,
    after: positionOf(url, from),
    limit: ENTRIES_A_QUERY,
  });
}

/**
 * Gives each state that a page had from the end of a run to the start of the next, oldest first. There is more than one
 * only where the scope was narrowed in that time. Before run 1 there was nothing.
 */
export async function statesAfterRun(
  table: Table,
  crawlId: string,
  row: PageRow,
  run: number,
): Promise<(IndexedState | undefined)[]> {
  if (run === 0) return [undefined];
  const states: (IndexedState | undefined)[] = [];
  if ((row.indexLoggedAt ?? 0) > run) {
    for await (const { moment, before } of walkIndexLog(table, crawlId, row.url, momentAfter(run))) {
      states.push(before);
      if (moment > momentAfter(run)) return states;
    }
  }
  return [...states, indexedStateOf(row)];
}
