/** Keeps each page's stored links current, and gives them back for a page that was not read again. */
import { unfollowedTargets } from '../../extract/page/references.ts';
import type { HostContext } from '../../host/context.ts';
import type { ReadPage } from '../../reader/reader.ts';
import { linksBlobOf, readLinks, readReferences } from '../../store/crawl/links.ts';
import { linkCheckUrl, type PageRow } from '../../store/crawl/pages.ts';
import type { PendingBatch } from '../pending-batch.ts';
import type { CrawlConfig } from '../policy/config.ts';

/** Notes on a fetched row where the links that its page has just shown are stored. */
export function noteLinks(pending: PendingBatch, row: PageRow, { linksHash: hash, linksRecord }: ReadPage): void {
  const isArchivedNow = row.content?.blob === pending.file.blob;
  if (!isArchivedNow && !linksRecord) return;
  if (row.links?.blob) pending.linkFiles.drop.push(row.links.blob);
  row.links = { hash };
  if (isArchivedNow || !linksRecord) return;
  row.links.blob = linksBlobOf(pending.file, row.url);
  pending.linkFiles.put.push([row.links.blob, linksRecord]);
}

/** Gives what a page that was just read offers: its links, and the further checks of `check_links`. */
export function offeredBy({ links, unfollowed }: Pick<ReadPage, 'links' | 'unfollowed'>): string[] {
  return unfollowed ? [...links, ...unfollowed.map(linkCheckUrl)] : links;
}

/** Gives the same for a page as it is stored, or undefined where its records are damaged. */
export async function archivedLinks(
  { runtime }: HostContext,
  { crawl, settings }: CrawlConfig,
  row: PageRow,
): Promise<string[] | undefined> {
  if (!settings.check_links) return (await readLinks(runtime.backend, crawl.id, row))?.links;
  const stored = await readReferences(runtime.backend, crawl.id, row);
  return stored && offeredBy({ links: stored.links, unfollowed: unfollowedTargets(row.url, stored) });
}
