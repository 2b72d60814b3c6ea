import { expect, it } from 'vitest';
import { describeOnBothBackends, itWithManyHosts } from '../support/product.ts';
import { html } from '../support/site.ts';
import { alias, linking, redirect, star } from './sites.ts';

const TOKEN = 'Bearer hush-4417';

describeOnBothBackends("the user's controls", (product) => {
  it('sends headers to their origin alone, and shows them in no answer', async () => {
    const other = await product.site({ '/moved': html('Moved', 'yonder'), '/linked': html('Linked', 'hither') });
    const guarded = (route) => (request) => (request.headers.authorization === TOKEN ? route : { status: 401 });
    const site = await product.site({
      '/': guarded(linking('/away', `${other.url}/linked`)),
      '/away': guarded(redirect(`${other.url}/moved`)),
    });
    const crawl = await product.crawl(site.url, {
      allowed_hosts: [site.host, other.host],
      headers: { [`${site.url}/`]: { Authorization: TOKEN } },
    });
    expect(crawl).toMatchObject({ header_origins: [site.url], counts: { fetched: 3, redirected: 1 } });
    expect(JSON.stringify(other.requests)).not.toContain('hush');
    const answers = [crawl, await product.api.listCrawls(), await product.api.explain(crawl.id, site.url)];
    expect(JSON.stringify(answers)).not.toContain('hush');
  });

  it('keeps headers from another port of the same host', async () => {
    const inner = await product.site({ '/inner': html('Inner', 'within') });
    const site = await product.site({ '/': () => linking(`${beside.url}/inner`) });
    using beside = await alias(inner, site.host);
    await product.crawl(site.url, { headers: { [site.url]: { 'X-Token': TOKEN } } });
    expect(site.requests.find(({ path }) => path === '/')?.headers['x-token']).toBe(TOKEN);
    expect(inner.hits('/inner')).toBe(1);
    expect(JSON.stringify(inner.requests)).not.toContain('hush');
  });

  it('takes the content from where the selectors say, and still follows every link', async () => {
    const body = `<main>decoy <a href="/next">on</a></main><div id="doc"><p>kept words</p><p class="ad">advert</p></div>`;
    const site = await product.site({ '/': html('Home', body), '/next': html('Next', '<p>onward</p>') });
    const crawl = await product.crawl(site.url, { content_selector: '#doc', ignore_selectors: ['.ad'] });
    const text = await product.api.readContent(crawl.id, crawl.page(`${site.url}/`).id);
    expect(text.toString().trim()).toBe('kept words');
    expect(crawl.counts.fetched).toBe(2);
  });
});

const APPROVED = '127.0.7.1';

describeOnBothBackends(
  'approved hosts',
  (product) => {
    it('refuses a seed on another host', async () => {
      const site = await product.site(star(1));
      await expect(product.start(site.url)).rejects.toMatchObject({
        status: 400,
        code: 'refused_host',
        message: expect.stringContaining(`--approved-host ${site.host}`),
      });
    });

    itWithManyHosts(
      'skips the pages of another host, whether linked or redirected to, and asks it nothing',
      async () => {
        const other = await product.site(star(2));
        const site = await product.site({ '/': linking('/away', other.url), '/away': redirect(`${other.url}/0`) });
        using approved = await alias(site, APPROVED);
        const crawl = await product.crawl(approved.url, { allowed_hosts: [APPROVED, other.host] });
        expect(crawl.outcomes(other)).toMatchObject({ '/': 'skipped blocked', '/0': 'skipped blocked' });
        for (const path of ['/0', '/never']) {
          expect((await product.api.explain(crawl.id, other.url + path)).message).toContain('--approved-host');
        }
        expect(other.requests).toEqual([]);
      },
    );
  },
  { approvedHosts: [APPROVED] },
);
