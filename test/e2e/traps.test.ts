import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { describeOnBothBackends } from '../support/product.ts';
import { html } from '../support/site.ts';
import { linking } from './sites.ts';

const a = (href: string, label = 'next') => `<a href="${href}">${label}</a> `;
const story = (seed: string) =>
  `<p>${createHash('sha512')
    .update(seed)
    .digest('base64')
    .replace(/[\d+/=]/g, ' ')}</p>`;
const MISSING = { '/robots.txt': { status: 404 } };
const DEEP = { max_depth: 1000 };

describeOnBothBackends('traps and copies', (product) => {
  it('stops a path that grows with each link, though every page differs', async () => {
    const site = await product.site({ ...MISSING, '*': ({ path }) => html(path, story(path) + a('en/docs/')) });
    const crawl = await product.crawl(site.url, DEEP);
    expect(crawl.outcomes(site)).toEqual({
      '/': 'fetched',
      '/en/docs/': 'fetched',
      '/en/docs/en/docs/': 'fetched',
      '/en/docs/en/docs/en/docs/': 'skipped trap',
    });
  });

  it('stops a sign-in link that wraps its own address for ever', async () => {
    const site = await product.site({
      ...MISSING,
      '*': ({ path }) => html('Sign in', story(path) + a(`/login?next=${encodeURIComponent(path)}`)),
    });
    const crawl = await product.crawl(site.url, DEEP);
    expect(crawl.reasons.trap).toBe(1);
    expect(crawl.counts.fetched).toBeLessThan(8);
  });

  it('leaves an endless calendar in both directions, and keeps the rest of the site', async () => {
    const month = (n: number) => `/events?month=${new Date(Date.UTC(2020, n)).toISOString().slice(0, 7)}`;
    const site = await product.site({
      ...MISSING,
      '/': linking(month(0), '/about'),
      '/about': html('About', story('about')),
      '*': ({ path }) => {
        const date = new Date(path.slice(-7));
        const n = (date.getUTCFullYear() - 2020) * 12 + date.getUTCMonth();
        const name = date.toLocaleString('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });
        return html(
          name,
          `<h1>Events in ${name}</h1><p>Nothing is planned for ${name}.</p>${a(month(n - 1))}${a(month(n + 1))}`,
        );
      },
    });
    const crawl = await product.crawl(site.url, DEEP);
    expect(crawl.reasons.trap).toBe(2);
    expect(site.requests.length).toBeLessThan(35);
    expect(crawl.outcomes(site)['/about']).toBe('fetched');
  });

  it('leaves filters that only rearrange the same goods, and fetches each of the goods', async () => {
    const filters = ['red', 'blue', 'green', 'small', 'large', 'wool', 'silk', 'sale', 'new', 'used'];
    const goods = Array.from({ length: 12 }, (_, i) => `/item/${i}`);
    const site = await product.site({
      ...MISSING,
      ...Object.fromEntries(goods.map((path) => [path, html(path, story(`page ${path}`))])),
      '*': ({ path }) => {
        const chosen = new URL(path, site.url).searchParams.get('f')?.split(',') ?? [];
        const shown = goods.filter((_, i) => (i + chosen.length) % 3).map((item) => a(item, 'buy') + story(item));
        const more = filters
          .filter((each) => !chosen.includes(each))
          .map((each) => a(`/shop?f=${[...chosen, each]}`, each));
        return html('Shop', `<h1>Showing ${chosen.join(' and ')}</h1>${shown.join('')}<nav>${more.join('')}</nav>`);
      },
    });
    const crawl = await product.crawl(`${site.url}/shop`, DEEP);
    expect(site.requests.length).toBeLessThan(100);
    expect(goods.map((path) => crawl.outcomes(site)[path])).toEqual(goods.map(() => 'fetched'));
    expect(crawl.reasons.trap).toBeGreaterThan(0);
  });

  it('follows long pagination whose lists are bare links to new articles', async () => {
    const site = await product.site({
      ...MISSING,
      '*': ({ path }) => {
        const n = Number(path.split('/').at(-1));
        if (path.startsWith('/post/')) return html(path, story(path));
        return html(`Page ${n}`, a(`/post/${n}`, 'read') + (n < 45 ? a(`/page/${n + 1}`) : ''));
      },
    });
    expect((await product.crawl(`${site.url}/page/1`, DEEP)).counts).toMatchObject({ fetched: 90, skipped: 0 });
  });

  it('fetches any number of look-alike pages that one index lists', async () => {
    const paths = Array.from({ length: 60 }, (_, i) => `/gauge/${i}`);
    const site = await product.site({
      ...MISSING,
      '/': html('Gauges', story('gauges') + paths.map((path) => a(path)).join('')),
      '*': ({ path }) => html('Gauge', `<p>Level ${path.slice(7)} cm</p>`),
    });
    expect((await product.crawl(site.url)).counts).toMatchObject({ fetched: 61, skipped: 0 });
  });

  it('indexes one of several copies, the canonical one, and every distinct page whatever it calls canonical', async () => {
    const page = (body: string) => html('Lichen', `<link rel="canonical" href="/lichen">${body}<p>lichenword</p>`);
    const site = await product.site({
      '/': linking('/lichen?print=1', '/lichen', '/mirror', '/other'),
      '/lichen?print=1': page(story('lichen')),
      '/lichen': page(story('lichen')),
      '/mirror': page(story('lichen')),
      '/other': page(story('other')),
    });
    const crawl = await product.crawl(site.url);
    expect(crawl.outcomes(site)).toMatchObject({
      '/lichen?print=1': 'fetched duplicate',
      '/mirror': 'fetched duplicate',
    });
    const { items } = await product.api.search({ q: 'lichenword', crawl_id: [crawl.id] });
    expect(items.map((item) => item.url).sort()).toEqual([`${site.url}/lichen`, `${site.url}/other`]);
  });

  it('names error pages that answer 200, also where each quotes its own address', async () => {
    const site = await product.site({
      ...MISSING,
      '/': linking('/x', '/y'),
      '*': ({ path }) => html('Page not found', `<h1>Page not found</h1><p>We looked for ${path} everywhere.</p>`),
    });
    const crawl = await product.crawl(site.url);
    expect(crawl.outcomes(site)).toEqual({ '/': 'fetched', '/x': 'fetched soft_404', '/y': 'fetched soft_404' });
    expect((await product.api.search({ q: 'everywhere', crawl_id: [crawl.id] })).total).toBe(0);
  });
});
