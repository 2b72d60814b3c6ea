import { expect, it } from 'vitest';
import { describeOnBothBackends, itWithManyHosts } from '../support/product.ts';
import { linking, numbered, star } from './sites.ts';

describeOnBothBackends('size', (product) => {
  it('takes in all 10,000 links of a page', async () => {
    const site = await product.site(star(10_001));
    const crawl = await product.crawl(site.url, { max_pages: 50, host_concurrency: 8 });
    expect(crawl.counts).toMatchObject({ fetched: 50, skipped: 9_951 });
  });

  it('fetches each of thousands of seeds once, although the globs exclude them as links', async () => {
    const site = await product.site({ '*': ({ path }) => linking('/seed/4499').replace('Links', `Links of ${path}`) });
    const seeds = numbered(4_500, `${site.url}/seed/`);
    const crawl = await product.crawl(seeds, { exclude: ['/seed/**'], host_concurrency: 16 });
    expect(crawl.counts.fetched).toBe(4_500);
    expect(site.requests).toHaveLength(4_501);
    expect((await product.api.search({ q: 'links', crawl_id: [crawl.id] })).total).toBe(4_500);
  });

  itWithManyHosts('fetches each page once where thirty hosts all link to one another', async () => {
    const everywhere = ({ path }: { path: string }): string =>
      linking(...sites.map((site) => `${site.url}/${(Number(path.slice(1)) + 1) % 4}`));
    const sites = await Promise.all(numbered(30).map(() => product.site({ '*': everywhere })));
    const crawl = await product.crawl(`${sites[0]?.url}/0`, { allowed_hosts: sites.map((site) => site.host) });
    expect(crawl.counts.fetched).toBe(30 * 4);
    expect(sites.map((site) => site.requests.length)).toEqual(sites.map(() => 1 + 4));
    expect(crawl.pages.filter((page) => page.depth === 4)).toHaveLength(29);
  });
});
