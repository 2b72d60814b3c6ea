import { expect, it, vi } from 'vitest';
import { describeOnBothBackends, itWithManyHosts } from '../support/product.ts';
import { html, type Route } from '../support/site.ts';
import { linking, numbered, redirect, star } from './sites.ts';

const PAGE = html('Page', '<p>text</p>');

describeOnBothBackends('reach', (product) => {
  it('fetches only the seeds, and where they lead, at max_depth 0', async () => {
    const site = await product.site({ '/': redirect('/home'), '/home': linking('/more') });
    const crawl = await product.crawl(site.url, { max_depth: 0 });
    expect(crawl.outcomes(site)).toEqual({ '/': 'redirected', '/home': 'fetched' });
    expect(crawl.page(`${site.url}/home`)).toMatchObject({ depth: 0, parent_url: `${site.url}/` });
  });

  it('fetches a page once however it is spelt, and takes robots.txt for no page', async () => {
    const spellings = ['/a', '/a#top', '/b/../a', '/%61', '/a?utm_source=x', '/robots.txt'];
    const site = await product.site({ '/': linking(...spellings), '/a': PAGE });
    expect((await product.crawl(site.url)).outcomes(site)).toEqual({ '/': 'fetched', '/a': 'fetched' });
    expect(site.requests.map((request) => request.path)).toEqual(['/robots.txt', '/', '/a']);
  });

  itWithManyHosts('carries a shorter path that comes late through a redirect, with no second fetch', async () => {
    const near = await product.site({
      '/': linking('/1'),
      '/1': linking('/moved'),
      '/moved': redirect('/2'),
      '/2': linking('/3'),
      '/3': linking('/4'),
    });
    const late = await product.site({
      '/': () => vi.waitUntil(() => near.hits('/2'), 25_000).then(() => linking(`${near.url}/moved`)),
    });
    const crawl = await product.crawl([near.url, late.url], { max_depth: 2 });
    expect(['/moved', '/2', '/3', '/4'].map((path) => crawl.page(near.url + path)?.depth)).toEqual([
      1,
      1,
      2,
      undefined,
    ]);
    expect([near.hits('/moved'), near.hits('/2')]).toEqual([1, 1]);
  });

  it('fails redirect loops and endless chains, and follows a long one', async () => {
    const site = await product.site({
      '/': linking('/self', '/ping', '/long/0', '/endless/0'),
      '/self': redirect('/self'),
      '/ping': redirect('/pong'),
      '/pong': redirect('/ping'),
      '/long/10': PAGE,
      '*': ({ path }) => redirect(path.replace(/\d+/, (hop) => String(Number(hop) + 1))),
    });
    const crawl = await product.crawl(site.url);
    const loops = crawl.pages.filter((page) => page.reason === 'redirect_loop').map((page) => page.url);
    expect(loops.sort()).toEqual(['/endless/20', '/ping', '/pong', '/self'].map((path) => site.url + path));
    expect(crawl.page(`${site.url}/long/10`)).toMatchObject({ status: 'fetched', depth: 1 });
  });

  itWithManyHosts('ends a redirect loop between two hosts', async () => {
    const there = await product.site({ '/': () => redirect(here.url) });
    const here = await product.site({ '/': redirect(there.url) });
    expect((await product.crawl(here.url)).reasons).toEqual({ redirect_loop: 1 });
  });

  itWithManyHosts("takes in the host of a seed's redirect, but not of a page's", async () => {
    const outside = await product.site(star(1));
    const moved = await product.site({ ...star(3), '/1': redirect(outside.url) });
    const old = await product.site({ '/': redirect(moved.url, 301) });
    const crawl = await product.crawl(old.url);
    expect(crawl.counts).toMatchObject({ fetched: 2, redirected: 2 });
    expect(outside.requests).toEqual([]);
  });

  itWithManyHosts('keeps to allowed_hosts, even where a seed redirects', async () => {
    const [outside, friend] = [await product.site(star(1)), await product.site(star(2))];
    const site = await product.site({ '/': linking(friend.url, outside.url), '/away': redirect(outside.url) });
    const crawl = await product.crawl([site.url, `${site.url}/away`], { allowed_hosts: [site.host, friend.host] });
    expect(crawl.counts).toMatchObject({ fetched: 3, redirected: 1 });
    expect(outside.requests).toEqual([]);
  });

  it("keeps all of a seed's folder when the seed redirects deeper into it", async () => {
    const site = await product.site({
      '/docs/': redirect('/docs/start/here'),
      '/docs/start/here': linking('/docs/api/', '/docs-old/', '/'),
      '/docs/api/': PAGE,
    });
    const outcomes = (await product.crawl(`${site.url}/docs/`, { scope: 'path' })).outcomes(site);
    expect(outcomes).toEqual({ '/docs/': 'redirected', '/docs/start/here': 'fetched', '/docs/api/': 'fetched' });
  });

  it('lets exclude win over include, and holds redirects to both', async () => {
    const site = await product.site({
      '/': linking('/in/a', '/in/a?print=1', '/out', '/in/moved'),
      '/in/a': PAGE,
      '/in/moved': redirect('/elsewhere'),
    });
    const crawl = await product.crawl(site.url, { include: ['/in/**'], exclude: ['**print=**'] });
    expect(crawl.outcomes(site)).toEqual({ '/': 'fetched', '/in/a': 'fetched', '/in/moved': 'redirected' });
  });

  it("exempts a seed's target from the globs, although a link to it was excluded before", async () => {
    const routes = { '/': linking('/new'), '/old': redirect('/older'), '/older': redirect('/new'), '/new': PAGE };
    const site = await product.site(routes);
    const crawl = await product.crawl([site.url, `${site.url}/old`], { exclude: ['/new'] });
    expect(crawl.outcomes(site)['/new']).toBe('fetched');
  });

  itWithManyHosts('spends max_pages on fetched pages alone, over many hosts', async () => {
    const routes: Record<string, Route> = star(16);
    for (const path of numbered(4)) routes[path] = { status: 404 };
    Object.assign(routes, { '/4': redirect('/5'), '/6': redirect('/') });
    const sites = await Promise.all(numbered(6).map(() => product.site(routes)));
    const seeds = sites.map((site) => site.url);
    const crawl = await product.crawl(seeds, { max_pages: 41, host_concurrency: 4 });
    expect(crawl).toMatchObject({ stop_reason: 'max_pages', counts: { fetched: 41 } });
    expect(crawl.pages).toHaveLength(6 * 16);
  });

  it('is exhausted where the site has exactly max_pages', async () => {
    const site = await product.site(star(5));
    expect(await product.crawl(site.url, { max_pages: 5 })).toMatchObject({ stop_reason: 'exhausted' });
  });
});
