import type { List } from '../../../model.ts';

/** A filter that matches little could otherwise read a whole crawl before anything is shown. */
const MAX_READS = 20;

export type ReadList<T> = (paging: { cursor?: string; limit: number }) => Promise<List<T>>;

/** Reads on past short and empty answers until there are `size` items, the list ends, or the reads are spent. */
export async function fill<T>(read: ReadList<T>, size: number, from?: string): Promise<List<T>> {
  const items: T[] = [];
  let cursor = from;
  for (let reads = 0; reads < MAX_READS && items.length < size; reads++) {
    // The limit stays whole: asking only for what is missing would make each read look at fewer pages.
    const list = await read({ cursor, limit: size });
    items.push(...list.items);
    cursor = list.next_cursor ?? undefined;
    if (cursor === undefined) break;
  }
  return { items, next_cursor: cursor ?? null };
}
