import { GossamerError } from '../errors.ts';
import type { Page } from '../model.ts';
import { commandLine } from './invocation.ts';
import { usageError } from './options.ts';
import type { Session } from './session.ts';

/** How many of the latest crawls are looked in when none is named. */
const MAX_CRAWLS_TRIED = 20;

export function refuseEmptyUrl(url: string): void {
  if (url.trim() === '') throw usageError('The URL is empty: give the address of a crawled page');
}

export async function findPage(session: Session, url: string, ref?: string): Promise<{ crawlId: string; page: Page }> {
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
