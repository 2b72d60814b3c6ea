import { expect, it, vi } from 'vitest';
import { describeOnBothBackends, itWithManyHosts } from '../support/product.ts';
import { html } from '../support/site.ts';
import { alias, inTurn, linking, meanGapMs, plain, redirect, restAfterMs, star } from './sites.ts';

const PAGE = html('Page', '<p>text</p>');
const PATIENTLY = { timeout: 30_000 };
const busy = (status: number, retryAfter: string) => ({ status, headers: { 'retry-after': retryAfter } });

describeOnBothBackends('politeness', (product) => {
  it('waits for a Retry-After that is a date', async () => {
    const until = Math.ceil(Date.now() / 1000) * 1000 + 3000;
    let againAt = 0;
    const site = await product.site({
      '/': () => {
        if (site.hits('/') === 1) return busy(503, new Date(until).toUTCString());
        againAt = Date.now();
        return PAGE;
      },
    });
    expect((await product.crawl(site.url)).counts.fetched).toBe(1);
    expect(againAt).toBeGreaterThanOrEqual(until);
  });

  it("obeys a Retry-After that another crawl's request drew, across a parked turn", async () => {
    const site = await product.site({ '/a': inTurn(busy(503, '4'), PAGE), '/b': PAGE });
    const first = await product.start(`${site.url}/a`);
    await vi.waitUntil(() => site.hits('/a'), PATIENTLY);
    const crawls = await Promise.all([product.finish(first), product.crawl(`${site.url}/b`)]);
    expect(crawls.map((crawl) => crawl.counts.fetched)).toEqual([1, 1]);
    expect(restAfterMs(site, '/a')).toBeGreaterThanOrEqual(4000);
  });

  it('rests the whole host after a 429 that names no time', async () => {
    const site = await product.site({ ...star(4), '/0': inTurn({ status: 429 }, PAGE) });
    expect((await product.crawl(site.url)).counts.fetched).toBe(4);
    expect(restAfterMs(site, '/0')).toBeGreaterThanOrEqual(1000);
  });

  it.each([429, 503])(
    'does not back off further and further from a host that gives each page one %i',
    async (status) => {
      const site = await product.site(star(6, ({ path }) => (site.hits(path) > 1 ? PAGE : { status })));
      expect((await product.crawl(site.url)).counts.fetched).toBe(6);
      const paths = site.requests.map((request) => request.path);
      expect(paths.findIndex((path, at) => paths.indexOf(path) < at)).toBeLessThan(paths.indexOf('/4'));
    },
  );

  it('stops asking a host that always says "later"', async () => {
    const site = await product.site({ '/': busy(429, '0') });
    expect((await product.crawl(site.url)).outcomes(site)).toEqual({ '/': 'failed http_429' });
    expect(site.hits('/')).toBe(10);
  });

  it('reads robots.txt once for all crawls, and obeys the group with its own name', async () => {
    const rules = plain('User-agent: *\nDisallow: /\n\nUser-agent: Gossamer\nDisallow: /1');
    const site = await product.site({ ...star(3), '/robots.txt': rules });
    const expected = { '/': 'fetched', '/0': 'fetched', '/1': 'skipped robots' };
    expect((await product.crawl(site.url)).outcomes(site)).toEqual(expected);
    expect((await product.crawl(site.url)).outcomes(site)).toEqual(expected);
    expect([site.hits('/robots.txt'), site.hits('/1')]).toEqual([1, 0]);
  });

  it.each([{ status: 403 }, { status: 404 }, redirect('/robots.txt')])(
    'takes robots.txt %j for no rules',
    async (reply) => {
      const site = await product.site({ '/': PAGE, '/robots.txt': reply });
      expect((await product.crawl(site.url)).counts.fetched).toBe(1);
    },
  );

  it("obeys robots.txt at a redirect's target", async () => {
    const site = await product.site({ '/': redirect('/shut'), '/robots.txt': plain('User-agent: *\nDisallow: /shut') });
    const crawl = await product.crawl(site.url);
    expect(crawl.outcomes(site)).toEqual({ '/': 'redirected', '/shut': 'skipped robots' });
    expect(crawl.stop_message).toMatch(/robots\.txt/);
  });

  itWithManyHosts('follows a robots.txt to another host, and fetches nothing else there', async () => {
    const keeper = await product.site({ '/rules': plain('User-agent: *\nDisallow: /0') });
    const site = await product.site({ ...star(2), '/robots.txt': redirect(`${keeper.url}/rules`) });
    expect((await product.crawl(site.url)).outcomes(site)).toEqual({ '/': 'fetched', '/0': 'skipped robots' });
    expect(keeper.requests.map((request) => request.path)).toEqual(['/rules']);
  });

  it('gives two ports of one host one delay, and each its own robots.txt', async () => {
    const shut = await product.site({ ...star(3), '/robots.txt': plain('User-agent: *\nDisallow: /0') });
    const open = await product.site(star(3));
    using port = await alias(shut, open.host);
    const crawls = await Promise.all([open, port].map(({ url }) => product.crawl(url, { crawl_delay_ms: 400 })));
    expect(crawls.map((crawl) => crawl.counts.fetched)).toEqual([3, 2]);
    expect(meanGapMs(open, shut)).toBeGreaterThan(320);
  });

  it('keeps to host_concurrency for all crawls together', async () => {
    const site = await product.site(star(12, { body: PAGE, delayMs: 200 }));
    await Promise.all([1, 2].map(() => product.crawl(site.url, { host_concurrency: 3 })));
    expect(Math.max(...site.requests.map((request) => request.inFlight))).toBe(3);
  });

  itWithManyHosts('does not wait for a large crawl of the same host', async () => {
    const site = await product.site({ ...star(500), '/small': PAGE });
    const large = await product.start(site.url, { crawl_delay_ms: 200 });
    await vi.waitUntil(() => site.hits('/0'), PATIENTLY);
    expect((await product.crawl(`${site.url}/small`)).counts.fetched).toBe(1);
    expect((await product.api.getCrawl(large.id)).status).toBe('running');
  });

  itWithManyHosts('ends at max_pages without waiting for a host that asked for an hour', async () => {
    const resting = await product.site({ '/': busy(429, '3600') });
    const quick = await product.site({
      '/': () => vi.waitUntil(() => resting.hits('/'), PATIENTLY).then(() => linking('/next')),
      '/next': { body: PAGE, delayMs: 500 },
    });
    const crawl = await product.crawl([resting.url, quick.url], { max_pages: 2 });
    expect(crawl.outcomes(resting)['/']).toBe('skipped max_pages');
    expect(resting.hits('/')).toBe(1);
  });
});
