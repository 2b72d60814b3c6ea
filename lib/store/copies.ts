/** Which page of a crawl was indexed with each text. It is a hint: a reader confirms it on that page's row. */
import type { Key, Table } from '../backend/table.ts';

const keyOf = (crawlId: string, likeness: string): Key => ({ pk: `copies#${crawlId}#${likeness[0]}`, sk: likeness });

export async function readOriginals(table: Table, crawlId: string, likenesses: string[]): Promise<Map<string, string>> {
  const items = likenesses.length > 0 ? await table.getMany(likenesses.map((each) => keyOf(crawlId, each))) : [];
  return new Map(items.flatMap((item) => (item ? [[item.sk, String(item.url)] as const] : [])));
}

export function writeOriginals(
  table: Table,
  crawlId: string,
  originals: [likeness: string, url: string][],
): Promise<void> {
  return table.putMany(originals.map(([likeness, url]) => ({ item: { ...keyOf(crawlId, likeness), url } })));
}
