/** Writes visits into a draft, and gathers the URLs that they lead to. */
import { addRecord } from '../store/batches.ts';
import { isIndexed, type PageRow } from '../store/pages.ts';
import type { Finds } from './admit.ts';
import type { CrawlTools } from './context.ts';
import { type Draft, rowOf, setRow } from './draft.ts';
import { markDuplicates } from './duplicates.ts';
import type { Plan } from './plan.ts';
import { followRedirect } from './redirects.ts';
import { offersOfSitemap } from './sitemaps.ts';
import { notePage } from './traps.ts';
import type { Read, Visit } from './visit.ts';

/** What is known of a row whatever becomes of it. */
function found({ url, depth, parent, hops, afterDull, bounces }: PageRow): Omit<PageRow, 'status'> {
  return { url, depth, parent, hops, afterDull, bounces };
}

function whyNotIndexed({ page, message }: Read): Pick<PageRow, 'reason' | 'message'> {
  if (page.noindex) return { reason: 'noindex', message: 'The page asks not to be indexed.' };
  if (page.looksMissing)
    return { reason: 'soft_404', message: 'It answers as if it were there, and says that it is not.' };
  return { message };
}

function readRow(draft: Draft, row: PageRow, visit: Read): PageRow {
  const { page } = visit;
  const [response, text] = [addRecord(draft.file, page.responseRecord), addRecord(draft.file, page.textRecord)];
  return {
    ...found(row),
    status: 'fetched',
    ...whyNotIndexed(visit),
    httpStatus: visit.httpStatus,
    contentType: page.mediaType,
    title: page.title,
    language: page.language ?? undefined,
    canonical: page.canonical && page.canonical !== row.url ? page.canonical : undefined,
    rendered: visit.rendered,
    fetchedAt: visit.at,
    content: { blob: draft.file.blob, response, text, hash: page.hash, likeness: page.likeness },
  };
}

function rowAfter(draft: Draft, row: PageRow, visit: Visit): PageRow {
  switch (visit.kind) {
    case 'again':
      return { ...row, tries: visit.tries, ...(visit.via && { via: visit.via, bounces: (row.bounces ?? 0) + 1 }) };
    case 'relink':
      return { ...row, relink: undefined };
    case 'sitemap':
      return { ...found(row), status: 'fetched', message: visit.sitemap.problem };
    case 'redirect': {
      const { httpStatus, to, at, cookieMark } = visit;
      return { ...found(row), status: 'redirected', httpStatus, redirectTo: to, fetchedAt: at, cookieMark };
    }
    case 'ended': {
      const { status, reason, message, httpStatus, contentType, at } = visit;
      return { ...found(row), status, reason, message, httpStatus, contentType, fetchedAt: at };
    }
    case 'read':
      return readRow(draft, row, visit);
  }
}

/**
 * How far the frontier moves on. A first try that failed at the batch's end keeps its place, and so is repeated next:
 * otherwise a host that refuses each page once would give no good answer to end its back-off until all were tried.
 */
export function entriesUsed(rows: PageRow[], visits: Visit[]): number {
  const last = visits.length - 1;
  return visits[last]?.kind === 'again' && !rows[last]?.tries ? last : visits.length;
}

export async function settle(
  tools: CrawlTools,
  draft: Draft,
  plan: Plan,
  rows: PageRow[],
  visits: Visit[],
): Promise<Finds> {
  const { backend, clock } = tools.runtime;
  const { crawlId, host, notes } = draft.lane;
  const finds: Finds = { offers: [], pages: [] };
  const indexable: string[] = [];
  const used = entriesUsed(rows, visits);
  for (const [i, visit] of visits.entries()) {
    const { url } = rows[i] as PageRow;
    // An earlier visit of this batch may have changed the row, by closing a redirect loop through it.
    const row = rowAfter(draft, rowOf(draft, url) as PageRow, visit);
    setRow(draft, row);
    if (row.status === 'queued' && i < used) draft.enqueued.push(url);
    if (visit.kind === 'read') {
      row.dull = !tools.novelty(`${crawlId} ${plan.crawl.run} ${host}`, visit.page.gist) || undefined;
      notePage(notes, row, !row.dull);
      if (isIndexed(row)) indexable.push(url);
      finds.pages.push({ row, links: visit.page.links });
    }
    if (visit.kind === 'relink') finds.pages.push({ row, links: visit.links });
    if (visit.kind === 'sitemap') finds.offers = finds.offers.concat(offersOfSitemap(plan, notes, row, visit.sitemap));
    const target = row.status === 'redirected' && (await followRedirect(backend.table, draft, plan, row, clock.now()));
    if (target) finds.offers.push(target);
  }
  await markDuplicates(backend.table, draft, indexable);
  return finds;
}
