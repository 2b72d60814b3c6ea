import { expect, it } from 'vitest';
import { describeOnBothBackends } from '../support/product.ts';
import { html } from '../support/site.ts';
import { linking } from './sites.ts';

const shell = (script) => html('App', `<div id="root"></div><script>${script}</script>`);
const DRAW = `fetch('/data').then((answer) => answer.text()).then((text) => { root.innerHTML = text; })`;

describeOnBothBackends('rendering', (product) => {
  it('draws the shells alone, and follows their links and redirects', { timeout: 60_000 }, async () => {
    const site = await product.site({
      '/': linking('/app', '/moving'),
      '/app': shell(DRAW),
      '/data': '<p>These words were drawn by a script, in a café.</p><a href="/deep">on</a>',
      '/moving': shell(`location.replace(['', 'moved'].join('/'))`),
      '/deep': html('Deep', '<p>Found by the drawn link.</p>'),
      '/moved': html('Moved', '<p>Found by the redirect.</p>'),
    });
    const crawl = await product.crawl(site.url, { render: 'auto' });
    expect(crawl.outcomes(site)).toMatchObject({ '/deep': 'fetched', '/moving': 'redirected', '/moved': 'fetched' });
    const [app, ...others] = crawl.pages.filter((page) => page.rendered && page.status === 'fetched');
    expect([app?.url, others, site.hits('/app')]).toEqual([`${site.url}/app`, [], 1]);
    expect(String(await product.api.readContent(crawl.id, app.id, { format: 'text' }))).toContain('in a café');
  });
});
