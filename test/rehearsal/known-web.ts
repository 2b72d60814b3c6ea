/** Two linked sites whose right outcome is known, for tests that disturb a crawl. */
import { expect } from 'vitest';
import type { Crawl } from '../../lib/model.ts';
import { html, type Route } from '../support/site.ts';
import type { Rehearsed } from './rehearsed.ts';

const PAGES_A_SITE = 12;

export interface KnownWeb {
  /** On each of the pages. */
  word: string;
  /** How many pages are fetched and indexed. */
  size: number;
  start(): Promise<Crawl>;
  /** Waits for the end, and checks each page's outcome, the counts and the search total. */
  expectExact(crawl: Crawl): Promise<void>;
}

/** A page links to its two children, so a crawl takes several batches, and to its twin on the other site. */
export async function serveKnownWeb(stack: Rehearsed, onRequest?: (path: string) => unknown): Promise<KnownWeb> {
  const word = 'gossamer';
  const numbers = Array.from({ length: PAGES_A_SITE }, (_, at) => at + 1);
  const routes: Record<string, Route>[] = [{}, {}];
  const sites = await Promise.all(routes.map((own) => stack.site(own)));
  for (const [side, own] of routes.entries()) {
    own['/robots.txt'] = { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /private' };
    own['/moved'] = { status: 301, headers: { location: '/2' } };
    for (const n of numbers) {
      const children = [2 * n, 2 * n + 1].filter((child) => child <= PAGES_A_SITE).map((child) => `/${child}`);
      const links = [...children, `${sites[1 - side]?.url}/${n}`, '/moved', '/missing', '/private'];
      const text = `<p>Thread ${n} of side ${side} is ${`${word} `.repeat(n + side * PAGES_A_SITE)}</p>`;
      own[`/${n}`] = async ({ path }) => {
        await onRequest?.(path);
        return html(`Thread ${side}.${n}`, text + links.map((href) => `<a href="${href}">on</a>`).join(' '));
      };
    }
  }
  const others = { '/moved': 'redirected', '/missing': 'failed http_404', '/private': 'skipped robots' };
  const outcomes = Object.entries({ ...Object.fromEntries(numbers.map((n) => [`/${n}`, 'fetched'])), ...others });
  const size = sites.length * PAGES_A_SITE;

  return {
    word,
    size,
    start: () => stack.start(sites.map((site) => `${site.url}/1`)),
    async expectExact(crawl) {
      const { status, pages } = await stack.finish(crawl);
      expect(status).toBe('completed');
      expect(pages.map((page) => `${page.url} ${page.status} ${page.reason ?? ''}`.trim()).sort()).toEqual(
        sites.flatMap((site) => outcomes.map(([path, outcome]) => `${site.url}${path} ${outcome}`)).sort(),
      );
      expect((await stack.api.search({ q: word, crawl_id: [crawl.id] })).total).toBe(size);
    },
  };
}

/** Crawls the known web to its exact outcome. */
export async function crawlKnownWeb(stack: Rehearsed): Promise<Crawl> {
  const web = await serveKnownWeb(stack);
  const crawl = await web.start();
  await web.expectExact(crawl);
  return crawl;
}
