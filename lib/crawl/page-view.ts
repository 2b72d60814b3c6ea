import { isoTime, type Page } from '../model.ts';
import { addressOf, pageId } from '../store/keys.ts';
import { isIndexed, type PageRow } from '../store/pages.ts';

export function pageView(row: PageRow): Page {
  return {
    id: pageId(addressOf(row.url)),
    url: row.url,
    depth: row.depth,
    parent_url: row.parent ?? null,
    status: row.status,
    reason: row.reason ?? null,
    message: row.message ?? null,
    http_status: row.httpStatus ?? null,
    redirect_to: row.redirectTo ?? null,
    content_type: row.contentType ?? row.content?.mediaType ?? null,
    title: row.content?.title ?? null,
    language: row.language ?? null,
    rendered: row.rendered ?? false,
    indexed: isIndexed(row),
    versions: row.content?.version ?? 0,
    fetched_at: isoTime(row.fetchedAt),
  };
}
