import { expect, it } from 'vitest';
import { describeOnBothBackends, itWithManyHosts } from '../support/product.ts';
import { html } from '../support/site.ts';
import { linking, numbered, redirect } from './sites.ts';

const setting = (cookie, reply) => ({ ...reply, headers: { ...reply.headers, 'set-cookie': cookie } });
const gated =
  (turnAway, page = html('Inside', 'past the gate')) =>
  (request) =>
    request.headers.cookie?.includes('ok=1') ? page : turnAway;
const refresh = (url) => ({ body: `<meta http-equiv="refresh" content="0; url=${url}">` });

const GATES = {
  'redirects to itself': { '/': gated(setting('ok=1', redirect('/'))) },
  'refreshes to itself': { '/': gated(setting('ok=1', refresh('/'))) },
  'refreshes with no address': { '/': gated(setting('ok=1', { body: '<meta http-equiv="refresh" content="0">' })) },
  'redirects through a page that sets the cookie': {
    '/': gated(redirect('/auth/start?next=%2F')),
    '/auth/start?next=%2F': redirect('/auth/done'),
    '/auth/done': setting('ok=1; Path=/', redirect('/')),
  },
  'sets the cookie and has another page check it': {
    '/': gated(setting('ok=1', redirect('/check'))),
    '/check': gated(redirect('/no-cookies'), redirect('/')),
  },
  'shows a consent page with a link to accept': {
    '/': gated(redirect('/consent')),
    '/consent': linking('/accept'),
    '/accept': setting('ok=1', redirect('/')),
  },
  'sets the cookie with a 503': { '/': gated(setting('ok=1', { status: 503 })) },
  'sets the cookie among malformed ones': {
    '/': gated(setting(['', '=', 'bare', 'j={"a": [1]}', 'ok=1; Expires=never; Domain='], redirect('/'))),
  },
};

describeOnBothBackends('cookies', (product) => {
  it.each(Object.keys(GATES))('passes a gate that %s', async (name) => {
    const site = await product.site(GATES[name]);
    const crawl = await product.crawl(site.url);
    expect(crawl.page(`${site.url}/`)).toMatchObject({ status: 'fetched', title: 'Inside' });
    expect(crawl.counts.failed).toBe(0);
  });

  it('passes every page that was turned away before the cookie came', async () => {
    const paths = numbered(4);
    const site = await product.site({
      '/': linking(...paths),
      '/robots.txt': { status: 404 },
      '*': (request) =>
        request.path.startsWith('/gate')
          ? setting('ok=1', redirect(request.path.slice('/gate?to='.length)))
          : gated(redirect(`/gate?to=${request.path}`), html(request.path, request.path))(request),
    });
    const outcomes = (await product.crawl(site.url)).outcomes(site);
    expect(paths.map((path) => outcomes[path])).toEqual(paths.map(() => 'fetched'));
  });

  it('gives up on a gate that sets a new cookie for ever', async () => {
    const site = await product.site({ '/': ({ atMs }) => setting(`n=${atMs}`, redirect('/')) });
    expect((await product.crawl(site.url)).outcomes(site)).toEqual({ '/': 'failed redirect_loop' });
    expect(site.hits('/')).toBeLessThan(10);
  });

  it('keeps its session and a short header where every page adds a cookie', async () => {
    const paths = numbered(30);
    const site = await product.site({
      '/': setting('ok=1', { body: linking(...paths) }),
      '*': (request) => {
        const page = setting(`seen${request.path.slice(1)}=${'x'.repeat(700)}`, { body: html('Item', request.path) });
        return gated({ status: 403 }, page)(request);
      },
    });
    expect((await product.crawl(site.url)).counts.fetched).toBe(31);
    const longest = Math.max(...site.requests.map(({ headers }) => headers.cookie?.length ?? 0));
    expect(longest).toBeGreaterThan(4000);
    expect(longest).toBeLessThan(8000);
  });

  itWithManyHosts('sends a cookie to no other host, and in no other crawl', async () => {
    const other = await product.site({ '/': html('Other', 'other') });
    const site = await product.site({ '/': setting('ok=1', redirect(other.url)) });
    await product.crawl(site.url);
    await product.crawl(site.url);
    expect([site.hits('/'), other.hits('/')]).toEqual([2, 2]);
    expect([...site.requests, ...other.requests].filter(({ headers }) => headers.cookie)).toEqual([]);
  });
});
