import { expect, it } from 'vitest';
import { describeOnBothBackends } from '../support/product.ts';
import { html, type Route } from '../support/site.ts';
import { article, startCorpus, tagged } from './recrawls.ts';
import { plain } from './sites.ts';

const WHOLE = article('closing words');
const HALF = WHOLE.slice(0, 300);

/** The answers that a page gives on a bad day. */
const BAD_ANSWERS: Record<string, Route> = {
  '/no-bytes': '',
  '/spaces': ' \n',
  '/no-content': { status: 204 },
  '/blank': html('Mill'),
  '/menus-only': html('Mill', '<nav><a href="/">Home</a></nav><main></main><footer>Acme</footer>'),
  '/half': HALF,
  '/short-of-length': (_, response) => {
    response.writeHead(200, { 'content-type': 'text/html', 'content-length': WHOLE.length });
    response.write(HALF, () => response.destroy());
    return undefined;
  },
  '/partial': { status: 206, body: HALF },
  '/error': html('Error', '<h1>Something went wrong</h1><p>Please try again later.</p>'),
  '/soft-404': html('Page not found', '<h1>Page not found</h1>'),
  '/bot-check': html('Just a moment...', '<p>Verify you are human.</p>'),
  '/unauthorised': { status: 401, body: article('sign in') },
  '/image': { headers: { 'content-type': 'image/png' }, body: 'PNG' },
};

/** Says another time at each request. */
function noisy(words: () => string): Route {
  let minutes = 1;
  return () => article(`${words()}</p><p>Posted ${++minutes} minutes ago`);
}

describeOnBothBackends('versions', (product) => {
  const { api } = product;

  it('makes none of noise, and one of a digit', async () => {
    let [n, price] = [0, '19.99'];
    const page = (): string =>
      html(
        `(${++n}) Kettle`,
        `<div id="menu"><a href="/">${n} new</a></div><div id="content"><h1>Kettle</h1><p>Posted ${n} minutes ago · ${n} views</p>
        <p>It costs $${price}.</p><input type="hidden" value="${n}"><p>Generated at ${new Date().toISOString()}</p></div>
        <div class="sidebar">Story ${n}</div><hr><p>Served by node ${n}</p>`,
      );
    const corpus = await startCorpus(product, { '/': page });
    expect(await corpus.recrawl()).toEqual({});
    const raw = await api.readContent(corpus.crawl.id, corpus.pageId('/'), { format: 'raw' });
    expect(String(raw)).toContain('Story 1');
    price = '19.98';
    expect(await corpus.recrawl()).toEqual({ '/': 'changed' });
  });

  it('keeps a noisy page’s hash, and its menu’s links current', async () => {
    let n = 0;
    const page = (): string =>
      article(`Posted ${++n} minutes ago`).replace('</main>', `$&<nav><a href="/to-${n}">On</a></nav>`);
    const corpus = await startCorpus(product, { '/': page });
    const versions = () => api.listVersions(corpus.crawl.id, corpus.pageId('/'));
    const first = await versions();
    for (const _ of ['compared with the archive', 'compared with its row']) {
      expect([await corpus.recrawl(), await versions()]).toEqual([{}, first]);
      const { items } = await api.listBrokenLinks(corpus.crawl.id, {});
      expect(
        JSON.stringify(items)
          .match(/\/to-\d+/g)
          ?.toSorted()
          .at(0),
      ).toBe(`/to-${n}`);
    }
  });

  it('finds no net change in a noisy page that has changed back, also by way of a 404', async () => {
    let words = 'alpha';
    const page = noisy(() => words);
    const corpus = await startCorpus(product, { '/a': page, '/b': page });
    corpus.routes['/b'] = { status: 404 };
    words = 'beta';
    expect(await corpus.recrawl()).toEqual({ '/a': 'changed', '/b': 'removed' });
    corpus.routes['/b'] = page;
    expect(await corpus.recrawl()).toEqual({ '/b': 'added' });
    words = 'alpha';
    expect(await corpus.recrawl()).toEqual({ '/a': 'changed', '/b': 'changed' });
    expect(await corpus.changes(1)).toEqual({});
  });

  it('compares with the text that was stored, whatever selectors have come since', async () => {
    let [advert, notice] = ['promo', '<span class="notice">closed for flooding</span>'];
    const pages = {
      '/noisy': noisy(() => `<span class="${advert}">bargain</span>`),
      '/still': () => article(`open ${notice}`),
    };
    const corpus = await startCorpus(product, pages, { ignore_selectors: ['.promo', '.notice'] });
    const before = notice;
    [advert, notice] = ['offer', ''];
    await api.updateCrawl(corpus.crawl.id, { ignore_selectors: ['.offer'] });
    expect(await corpus.recrawl()).toEqual({});
    notice = before;
    expect(await corpus.recrawl()).toEqual({ '/still': 'changed' });
  });

  it('counts a page that changes back as changed, and keeps every version readable', async () => {
    const corpus = await startCorpus(product, { '/': article('alpha') });
    for (const words of ['beta', 'alpha']) {
      corpus.routes['/'] = article(words);
      expect(await corpus.recrawl()).toEqual({ '/': 'changed' });
    }
    const page = [corpus.crawl.id, corpus.pageId('/')] as const;
    const { items } = await api.listVersions(...page);
    expect(items.map((each) => each.content_hash === items[0]?.content_hash)).toEqual([true, false, true]);
    expect(await api.getPage(...page)).toMatchObject({ versions: 3 });
    expect(String(await api.readContent(...page, { version: 2, format: 'raw' }))).toBe(article('beta'));
    expect((await api.diffVersions(...page)).diff).toMatch(/^-beta\n\+alpha$/m);
    expect((await api.diffVersions(...page, { from: 1, to: 2 })).diff).toMatch(/^-alpha\n\+beta$/m);
    expect((await api.diffVersions(...page, { from: 1, to: 3 })).diff).toBe('');
    await expect(api.readContent(...page, { version: 4 })).rejects.toMatchObject({ status: 404 });
    expect([await corpus.find('alpha'), await corpus.find('beta')]).toEqual([['/'], []]);
  });

  it('sees a change of title alone, of plain text, and to a much shorter page', async () => {
    const corpus = await startCorpus(product, { '/a': article('a'), '/b': plain('Tide 4'), '/c': article('c') });
    corpus.routes['/a'] = article('a').replace('<title>Mill', '<title>Weir');
    Object.assign(corpus.routes, { '/b': plain('Tide 5'), '/c': '<title>Mill</title><p>Sold.' });
    expect(await corpus.recrawl()).toEqual({ '/a': 'changed', '/b': 'changed', '/c': 'changed' });
    expect(await corpus.find('title:weir')).toEqual(['/a']);
  });

  it('makes a version of a link’s address, and keeps the Markdown current where only the layout changes', async () => {
    const download = (file: string) => article(`<a href="https://example.com/${file}">Download</a>`);
    const pages = { '/get': download('a-1.tgz'), '/signed': download('b.pdf?sig=1'), '/bold': article('mind') };
    const corpus = await startCorpus(product, pages);
    Object.assign(corpus.routes, { '/get': download('a-2.tgz'), '/signed': download('b.pdf?sig=2') });
    corpus.routes['/bold'] = article('<b>mind</b>');
    expect(await corpus.recrawl()).toEqual({ '/get': 'changed' });
    const { diff } = await api.diffVersions(corpus.crawl.id, corpus.pageId('/get'));
    expect(diff).toMatch(/^-Link "Download": \S+a-1.tgz\n\+Link "Download": \S+a-2.tgz$/m);
    const markdown = await api.readContent(corpus.crawl.id, corpus.pageId('/bold'), { format: 'markdown' });
    expect([String(markdown), await corpus.versions('/bold')]).toEqual([expect.stringContaining('**mind**'), [1]]);
  });

  it('makes none of an answer that is blank, cut off or an error', async () => {
    const paths = Object.keys(BAD_ANSWERS).sort();
    const good = Object.fromEntries(paths.map((path) => [path, article(`closing words ${path}`)]));
    const corpus = await startCorpus(product, good);
    Object.assign(corpus.routes, BAD_ANSWERS);
    expect(await corpus.recrawl()).toEqual({});
    expect(await corpus.find('"closing words"')).toEqual(paths);
    Object.assign(corpus.routes, good);
    expect(await corpus.recrawl()).toEqual({});
    expect(corpus.crawl.pages.filter((page) => page.versions !== 1 || !page.indexed)).toEqual([]);
  });

  it('makes no version of an answer that is cut off at the same place in every run', async () => {
    const corpus = await startCorpus(product, { '/': WHOLE });
    corpus.routes['/'] = HALF;
    expect([await corpus.recrawl(), await corpus.recrawl()]).toEqual([{}, {}]);
  });

  it.each([
    ['an error page', html('Internal Server Error')],
    ['a soft 404', html('Page not found')],
  ])('gives a page that began as %s its first version later', async (_, first) => {
    const corpus = await startCorpus(product, { '/a': first });
    corpus.routes['/a'] = article('real');
    expect(await corpus.recrawl()).toEqual({ '/a': 'added' });
    expect([await corpus.versions('/a'), await corpus.find('real')]).toEqual([[1], ['/a']]);
  });

  it('gives the net changes since any run', async () => {
    const gone = { status: 404 };
    const pages = { '/twice': article('1'), '/lost': article('2'), '/brief': gone, '/late': gone };
    const corpus = await startCorpus(product, pages);
    Object.assign(corpus.routes, Object.fromEntries(Object.keys(pages).map((path) => [path, article(path)])));
    await corpus.recrawl();
    Object.assign(corpus.routes, { '/twice': article('3'), '/lost': gone, '/brief': gone, '/late': article('4') });
    await corpus.recrawl();
    expect(await Promise.all([0, 1, 2, 3].map(corpus.changes))).toEqual([
      { '/': 'added', '/twice': 'added', '/late': 'added' },
      { '/twice': 'changed', '/lost': 'removed', '/late': 'added' },
      { '/twice': 'changed', '/lost': 'removed', '/brief': 'removed', '/late': 'changed' },
      {},
    ]);
    const { items } = await api.listChanges(corpus.crawl.id, { until_run: 2 });
    expect(items.map((page) => [new URL(page.url).pathname, page.change, page.to_version]).sort()).toEqual([
      ['/brief', 'added', 1],
      ['/late', 'added', 1],
      ['/lost', 'changed', 2],
      ['/twice', 'changed', 2],
    ]);
    await expect(api.listChanges(corpus.crawl.id, { until_run: 4 })).rejects.toThrow('until_run must be');
    await expect(corpus.changes(4)).rejects.toMatchObject({ status: 400 });
  });

  it('reads a page anew under new selectors, with no version for that', async () => {
    const promoted = (words: string): string => article(`${words}</p><p class="promo">bargain`);
    const corpus = await startCorpus(product, { '/same': tagged('"1"', promoted('same')), '/edited': promoted('one') });
    await api.updateCrawl(corpus.crawl.id, { ignore_selectors: ['.promo'] });
    corpus.routes['/edited'] = promoted('two');
    expect(await corpus.recrawl()).toEqual({ '/edited': 'changed' });
    expect([await corpus.find('bargain'), await corpus.versions('/same')]).toEqual([[], [1]]);
    expect(await corpus.recrawl()).toEqual({});
  });
});
