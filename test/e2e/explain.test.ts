import { expect, it } from 'vitest';
import { describeOnBothBackends } from '../support/product.ts';
import { html } from '../support/site.ts';
import { linking, plain, redirect } from './sites.ts';

describeOnBothBackends('explain', (product) => {
  async function crawled(routes, settings = {}, seed = '/') {
    const site = await product.site(routes);
    const crawl = await product.crawl(site.url + seed, { sitemaps: true, ...settings });
    const explain = async (path) => {
      const answer = await product.api.explain(crawl.id, path.startsWith('/') ? site.url + path : path);
      return { ...answer, path: answer.path.map((url) => url.replace(site.url, '')) };
    };
    return { site, crawl, explain };
  }
  const saying = (pattern) => expect.stringMatching(pattern);

  it('gives the path to a page, through redirects, however its URL is typed', async () => {
    const routes = { '/': linking('/old'), '/old': redirect('/new'), '/new': linking('/leaf'), '/leaf': html('Leaf') };
    const { site, explain } = await crawled(routes);
    const leaf = { url: `${site.url}/leaf`, status: 'fetched', reason: null, path: ['/', '/old', '/new', '/leaf'] };
    expect(await explain('/leaf')).toEqual({ ...leaf, message: saying(/^It was found in .*\/new, at depth 2/) });
    expect(await explain(` ${site.url.slice(7)}/leaf?utm_source=x#top `)).toEqual({
      ...leaf,
      message: saying(/knows this URL as/),
    });
    expect(await explain('/')).toMatchObject({ path: ['/'], message: saying(/^It is a seed/) });
    expect(await explain('/old')).toMatchObject({ status: 'redirected', message: saying(/redirects to .*\/new/) });
  });

  it('gives the rule and the mend for a page that was skipped or failed', async () => {
    const { explain } = await crawled(
      {
        '/robots.txt': plain('User-agent: *\nDisallow: /secret'),
        '/': linking('/secret', '/big', '/image', '/members', '/unlisted'),
        '/big': html('Big', 'word '.repeat(1000)),
        '/image': { headers: { 'content-type': 'image/png' }, body: '\0PNG' },
        '/members': { status: 401 },
        '/unlisted': html('Unlisted', '<meta name="robots" content="noindex">'),
      },
      { max_bytes: 2000 },
    );
    for (const [path, status, reason, pattern] of [
      ['/secret', 'skipped', 'robots', /Line 2 of .*Disallow: \/secret.*Allow line/],
      ['/big', 'skipped', 'too_large', /Raise max_bytes, now 2000/],
      ['/image', 'skipped', 'content_type', /image\/png.*Only HTML/],
      ['/members', 'failed', 'http_401', /HTTP 401.*headers/],
      ['/unlisted', 'fetched', 'noindex', /not indexed/],
    ]) {
      expect(await explain(path)).toMatchObject({ status, reason, message: saying(pattern), path: ['/', path] });
    }
  });

  it('names a trap, a copy and a soft 404, each with its mend', async () => {
    const essay = html('Essay', `<p>${'Otters hold hands while they sleep. '.repeat(20)}</p>`);
    const { site, crawl, explain } = await crawled({
      '/': linking('/essay', '/copy', '/missing', '/a/'),
      '/essay': essay,
      '/copy': essay,
      '/missing': html('Page not found', '<h1>404 Page not found</h1>'),
      '/sitemap.xml': { status: 404 },
      '/robots.txt': { status: 404 },
      '*': linking('a/'),
    });
    expect((await explain('/copy')).message).toMatch(/same text as .*\/essay.*content_selector/);
    expect(await explain('/missing')).toMatchObject({ reason: 'soft_404', message: saying(/content_selector/) });
    const trap = crawl.pages.find(({ reason }) => reason === 'trap').url;
    expect((await explain(trap)).message).toMatch(/grows.*seed_urls/);
    expect((await product.crawl(trap, { max_depth: 0 })).outcomes(site)).toEqual({
      [new URL(trap).pathname]: 'fetched',
    });
  });

  it('names max_pages for a page that it left out, and for what may lie behind that', async () => {
    const { explain } = await crawled({ '/': linking('/a'), '/a': linking('/b') }, { max_pages: 1 });
    expect(await explain('/a')).toMatchObject({ reason: 'max_pages', message: saying(/Raise max_pages/) });
    expect(await explain('/b')).toMatchObject({ reason: 'not_linked', message: saying(/max_pages is 1/), path: [] });
  });

  it('names the host, folder or glob that kept a link out, and where the link is', async () => {
    const { explain } = await crawled(
      {
        '/docs/': linking('/docs/a', '/docs/old/x', '/blog', '/docs/b.txt', 'http://127.255.0.9/'),
        '/docs/a': redirect('/docs/old/y'),
      },
      { scope: 'path', include: ['/docs/a', '/docs/old/**'], exclude: ['/docs/old/**'] },
      '/docs/',
    );
    for (const [url, reason, pattern, ...between] of [
      ['/docs/old/x', 'excluded', /"\/docs\/old\/\*\*".*out of exclude/],
      ['/docs/old/y', 'excluded', /\/docs\/a redirects to it/, '/docs/a'],
      ['/docs/b.txt', 'excluded', /Add a glob for it to include/],
      ['/blog', 'out_of_scope', /Set scope to "host"/],
      ['http://127.255.0.9/', 'out_of_scope', /allowed_hosts/],
    ]) {
      const path = ['/docs/', ...between, url];
      expect(await explain(url)).toMatchObject({ status: 'unseen', reason, message: saying(pattern), path });
    }
  });

  it('names the depth that would let a URL in', async () => {
    const { explain } = await crawled(
      { '/': linking('/1'), '/1': linking('/2'), '/2': linking('/3') },
      { max_depth: 1 },
    );
    expect(await explain('/2')).toMatchObject({
      status: 'unseen',
      reason: 'out_of_scope',
      message: saying(/Set max_depth to 2/),
      path: ['/', '/1', '/2'],
    });
    expect(await explain('/3')).toMatchObject({
      reason: 'not_linked',
      message: saying(/may lie deeper.*max_depth is 1/),
    });
  });

  it('points an unlinked URL to its near twin and to robots.txt, and asks the site nothing', async () => {
    const { site, explain } = await crawled({
      '/robots.txt': redirect('/rules.txt'),
      '/rules.txt': plain('User-agent: *\n\nDisallow: /admin'),
      '/': linking('/guide/'),
      '/guide/': html('Guide'),
    });
    const asked = site.requests.length;
    expect(await explain('/guide')).toMatchObject({
      reason: 'not_linked',
      message: saying(/similar URL .*\/guide\/\./),
    });
    expect((await explain('/admin')).message).toMatch(/line 3 of .*rules\.txt would forbid it: "Disallow: \/admin"/);
    const lost = await explain(`${site.url.slice(7)}/lost`);
    expect(lost).toMatchObject({ url: `${site.url}/lost`, status: 'unseen', path: [] });
    expect(lost.message).toMatch(/^No fetched page links to it[^.]*\. Give it in seed_urls[^.]*\.$/);
    expect(site.requests).toHaveLength(asked);
  });

  it('says that a crawl is still running', async () => {
    const gate = Promise.withResolvers<string>();
    const site = await product.site({ '/': () => gate.promise });
    const crawl = await product.start(site.url);
    const { message } = await product.api.explain(crawl.id, `${site.url}/later`);
    gate.resolve(html('Home'));
    await product.finish(crawl);
    expect(message).toContain('still running');
  });

  it('follows a page back through the sitemap that lists it', async () => {
    const routes = { '/': html('Home', 'front'), '/orphan': html('Orphan', 'alone') };
    const { site, explain } = await crawled({
      ...routes,
      '/sitemap.xml': ({ headers }) => ({
        headers: { 'content-type': 'application/xml' },
        body: `<urlset><url><loc>http://${headers.host}/orphan</loc></url></urlset>`,
      }),
    });
    expect(await explain('/orphan')).toMatchObject({ status: 'fetched', path: ['/', '/sitemap.xml', '/orphan'] });
    expect((await explain(`${site.url}/sitemap.xml`)).message).toContain('sitemap, not a page');
  });
});
