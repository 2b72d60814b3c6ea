/** What a crawl's runs have changed. */
import type { Table } from '../backend/table.ts';
import { GossamerError } from '../errors.ts';
import type { Runtime } from '../jobs/runtime.ts';
import type { ChangedPage, List } from '../model.ts';
import { findCrawl } from '../store/crawl-refs.ts';
import { decodeCursor, encodeCursor } from '../store/cursors.ts';
import { type NetChange, walkChanges } from '../store/history.ts';
import { addressOf, PAGE_ID, pageId } from '../store/keys.ts';
import { hasVersion, readPages, walkCrawlPages } from '../store/pages.ts';
import { pageView } from './page-view.ts';

/** A list gives a cursor after looking at this many pages, however few of them had changed. */
const MAX_PAGES_SCANNED = 10_000;

/** Of the pages' addresses. With the rest of each page, an answer stays well within what a function may give. */
const MAX_URL_CHARACTERS = 500_000;

type Found = Omit<NetChange, 'after'>;

/** Before the first run there was nothing, so every page that is there now has been added. */
async function* walkAllAsAdded(table: Table, crawlId: string, afterPage?: string): AsyncGenerator<Found> {
  for await (const row of walkCrawlPages(table, crawlId, { afterPage, step: 1_000 })) {
    yield { url: row.url, change: hasVersion(row) && !row.gone ? 'added' : undefined };
  }
}

export async function listChanges(
  { backend: { table } }: Runtime,
  ref: string,
  options: { sinceRun?: number; limit: number; cursor?: string },
): Promise<List<ChangedPage>> {
  const { id, run } = await findCrawl(table, ref);
  const { sinceRun = Math.max(1, run - 1), limit } = options;
  if (sinceRun > run) throw new GossamerError('invalid', `since_run is ${sinceRun}, but the latest run is ${run}.`);
  const afterPage = decodeCursor(options.cursor, PAGE_ID);

  const found: Found[] = [];
  let [scanned, characters, lastUrl] = [0, 0, ''];
  let next: string | null = null;
  for await (const each of sinceRun === 0
    ? walkAllAsAdded(table, id, afterPage)
    : walkChanges(table, id, sinceRun, afterPage)) {
    const isFull = found.length === limit || characters > MAX_URL_CHARACTERS;
    if ((each.change && isFull) || ++scanned > MAX_PAGES_SCANNED) {
      next = encodeCursor(pageId(addressOf(lastUrl)));
      break;
    }
    lastUrl = each.url;
    if (!each.change) continue;
    found.push(each);
    characters += each.url.length;
  }

  const rows = await readPages(
    table,
    id,
    found.map(({ url }) => addressOf(url)),
  );
  const items = found.flatMap(({ change, before }, i) => {
    const row = rows[i];
    return row && change ? [{ ...pageView(row), change, from_version: before?.version ?? null }] : [];
  });
  return { items, next_cursor: next };
}
