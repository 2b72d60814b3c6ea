import type { ContentFormat } from '../../api/limits.ts';
import { GossamerError } from '../../errors.ts';
import type { Page } from '../../model.ts';
import { commandLine } from '../invocation.ts';
import { type CommonOptions, usageError } from '../options.ts';
import { type Session, withSession } from '../session.ts';
import { columns, manyLines, print, toJson, write } from '../terminal.ts';

/** How many of the latest crawls are looked in when none is named. */
const MAX_CRAWLS_TRIED = 20;

interface ShowOptions extends CommonOptions {
  crawl?: string;
  format?: ContentFormat;
}

export async function show(options: ShowOptions, url: string): Promise<void> {
  const { json, format = 'text' } = options;
  if (url.trim() === '') throw usageError('The URL is empty: give the address of a crawled page');
  if (json && format === 'raw') throw usageError('--format raw does not go with --json, which cannot hold any bytes');

  await withSession(options, async (session) => {
    const { crawlId, page } = await findPage(session, url, options.crawl);
    const asksForContent = options.format && !json;
    const bytes =
      page.versions > 0 || asksForContent ? await session.client.readContent(crawlId, page.id, { format }) : undefined;

    if (json) return print(toJson({ ...page, crawl_id: crawlId, [format]: bytes?.toString() ?? null }));
    if (bytes && format === 'raw' && !process.stdout.isTTY) return write(bytes);
    const content = bytes ? [manyLines(bytes.toString()).trimEnd()] : [];
    await print(...(asksForContent ? content : [...factsOf(page, crawlId), ...content.map((text) => `\n${text}`)]));
  });
}

async function findPage(session: Session, url: string, ref?: string): Promise<{ crawlId: string; page: Page }> {
  const { client, options, place } = session;
  const crawls =
    ref === undefined ? (await client.listCrawls({ limit: MAX_CRAWLS_TRIED })).items : [await client.getCrawl(ref)];
  for (const { id } of crawls) {
    const [page] = (await client.listPages(id, { url })).items;
    if (page) return { crawlId: id, page };
  }
  const where = ref === undefined ? `the latest crawls in ${place}` : `the crawl ${ref}`;
  const askWhy = commandLine(options, 'explain', url, ...(ref === undefined ? [] : [ref]));
  throw new GossamerError('not_found', `${url} is not a page of ${where}. To see why: ${askWhy}`);
}

function factsOf(page: Page, crawlId: string): string[] {
  const facts = {
    url: page.url,
    title: page.title,
    status: page.reason ? `${page.status} (${page.reason})` : page.status,
    why: page.message,
    'redirects to': page.redirect_to,
    answer: [page.http_status, page.content_type].filter(Boolean).join(' '),
    language: page.language,
    depth: page.parent_url ? `${page.depth}, from ${page.parent_url}` : String(page.depth),
    fetched: page.fetched_at,
    crawl: crawlId,
  };
  return columns(Object.entries(facts).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}
