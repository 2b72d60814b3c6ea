/** Writes visits into a draft, and gathers the URLs that they lead to. */
import type { Table } from '../backend/table.ts';
import { addRecord } from '../store/batches.ts';
import { isIndexed, type PageRow } from '../store/pages.ts';
import type { Finds } from './admit.ts';
import { type Draft, rowOf, setRow } from './draft.ts';
import type { Plan } from './plan.ts';
import { followRedirect } from './redirects.ts';
import type { Visit } from './visit.ts';

function rowAfter(draft: Draft, row: PageRow, visit: Visit): PageRow {
  const found = { url: row.url, depth: row.depth, parent: row.parent, hops: row.hops };
  switch (visit.kind) {
    case 'again':
      return { ...row, tries: visit.tries };
    case 'relink':
      return { ...row, relink: undefined };
    case 'redirect':
      return {
        ...found,
        status: 'redirected',
        httpStatus: visit.httpStatus,
        redirectTo: visit.to,
        fetchedAt: visit.at,
      };
    case 'ended': {
      const { status, reason, message, httpStatus, contentType, at } = visit;
      return { ...found, status, reason, message, httpStatus, contentType, fetchedAt: at };
    }
    case 'read': {
      const { page } = visit;
      const [response, text] = [addRecord(draft.file, page.responseRecord), addRecord(draft.file, page.textRecord)];
      return {
        ...found,
        status: 'fetched',
        ...(page.noindex && { reason: 'noindex', message: 'The page asks not to be indexed.' }),
        httpStatus: visit.httpStatus,
        contentType: page.mediaType,
        title: page.title,
        language: page.language ?? undefined,
        fetchedAt: visit.at,
        content: { blob: draft.file.blob, response, text, hash: page.hash },
      };
    }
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

export async function settle(table: Table, draft: Draft, plan: Plan, rows: PageRow[], visits: Visit[]): Promise<Finds> {
  const finds: Finds = { offers: [], pages: [] };
  const used = entriesUsed(rows, visits);
  for (const [i, visit] of visits.entries()) {
    const { url } = rows[i] as PageRow;
    // An earlier visit of this batch may have changed the row, by closing a redirect loop through it.
    const row = rowAfter(draft, rowOf(draft, url) as PageRow, visit);
    setRow(draft, row);
    if (visit.kind === 'again' && i < used) draft.enqueued.push(url);
    if (visit.kind === 'read' && isIndexed(row)) draft.documents.push(url);
    if (visit.kind === 'read') finds.pages.push({ row, links: visit.page.links });
    if (visit.kind === 'relink') finds.pages.push({ row, links: visit.links });
    const target = row.status === 'redirected' && (await followRedirect(table, draft, plan, row));
    if (target) finds.offers.push(target);
  }
  return finds;
}
