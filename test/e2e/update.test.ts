import { randomUUID } from 'node:crypto';
import { expect, it, vi } from 'vitest';
import { describeOnBothBackends } from '../support/product.ts';
import { article, startCorpus, tagged } from './recrawls.ts';
import { linking, star } from './sites.ts';

const SOON = { timeout: 30_000 };

describeOnBothBackends('updating', (product) => {
  const { api } = product;

  it('takes pages out of search as its scope narrows, and back in as it widens again', async () => {
    const corpus = await startCorpus(product, {
      '/docs/a': article('leaf a'),
      '/blog/b': tagged('"1"', article('leaf b')),
    });
    await api.updateCrawl(corpus.crawl.id, { exclude: ['/blog/**'] });
    await vi.waitFor(async () => expect(await corpus.find('leaf')).toEqual(['/docs/a']), SOON);
    expect(await corpus.recrawl()).toEqual({});
    expect([corpus.outcome('/blog/b'), corpus.site.hits('/blog/b')]).toEqual(['skipped excluded', 1]);
    await api.updateCrawl(corpus.crawl.id, { exclude: [] });
    await corpus.recrawl();
    expect([await corpus.find('leaf'), await corpus.versions('/blog/b')]).toEqual([['/blog/b', '/docs/a'], [1]]);
  });

  it.each([
    [{ exclude: ['/b'] }, { exclude: [] }],
    [{ include: ['/a'] }, { include: ['/a', '/b'] }],
    [{ max_depth: 1 }, { max_depth: 2 }],
    [{ max_pages: 2 }, { max_pages: 3 }],
  ])('brings in at the next run what %j kept out, from behind a 304', async (narrow, wide) => {
    const pages = { '/': tagged('"1"', linking('/a')), '/a': tagged('"2"', linking('/b')), '/b': article('leaf') };
    const corpus = await startCorpus(product, pages, narrow);
    expect(await api.updateCrawl(corpus.crawl.id, wide)).toMatchObject({ ...wide, run: 1, status: 'completed' });
    expect(await corpus.recrawl()).toEqual({ '/b': 'added' });
    expect([await corpus.find('leaf'), corpus.site.hits('/b')]).toEqual([['/b'], 1]);
  });

  it('leaves a copy in search when its original falls out of scope', async () => {
    const corpus = await startCorpus(product, { '/a': article('twin'), '/b': article('twin') });
    await api.updateCrawl(corpus.crawl.id, { exclude: ['/a'] });
    await corpus.recrawl();
    expect(await corpus.find('twin')).toEqual(['/b']);
  });

  it('fetches a new seed at the next run', async () => {
    const corpus = await startCorpus(product, { '/': article('home'), '/island': article('island') });
    await api.updateCrawl(corpus.crawl.id, { seed_urls: [corpus.site.url, `${corpus.site.url}/island`] });
    expect(await corpus.recrawl()).toEqual({ '/island': 'added' });
  });

  it('stops asking for what is excluded in mid-run', async () => {
    const site = await product.site(star(40));
    const { id } = await product.start(site.url, { crawl_delay_ms: 500 });
    await vi.waitUntil(() => site.hits('/0') > 0, SOON);
    const crawl = await product.finish(await api.updateCrawl(id, { include: ['/none'] }));
    expect(crawl.counts).toMatchObject({ fetched: 1, skipped: 39 });
    expect(site.hits('/38')).toBe(0);
    expect((await api.search({ q: 'foliage', crawl_id: [id] })).total).toBe(0);
  });

  it('answers to its new name alone, frees the old one, and takes none that is in use', async () => {
    const [before, after] = [`a-${randomUUID()}`, `b-${randomUUID()}`];
    const { crawl, site } = await startCorpus(product, {}, { name: before, max_depth: 3 });
    await api.updateCrawl(before, { name: after });
    expect(await api.getCrawl(after)).toMatchObject({ id: crawl.id, max_depth: 3, counts: crawl.counts });
    await expect(api.getCrawl(before)).rejects.toMatchObject({ status: 404 });
    await product.crawl(site.url, { name: before });
    await expect(api.updateCrawl(after, { name: before })).rejects.toMatchObject({ status: 409 });
  });

  it('changes nothing when one field is bad', async () => {
    const { crawl } = await startCorpus(product, {});
    const refusal = { status: 400, message: expect.stringContaining('schedule') };
    await expect(api.updateCrawl(crawl.id, { max_depth: 1, schedule: 'often' })).rejects.toMatchObject(refusal);
    expect(await api.getCrawl(crawl.id)).toMatchObject({ max_depth: crawl.max_depth, schedule: null });
  });

  it('lets superseded versions go after keep_days, and never the latest', async () => {
    const corpus = await startCorpus(product, { '/': article('one') }, { keep_days: 1 });
    corpus.routes['/'] = article('two');
    await corpus.recrawl();
    expect(await corpus.versions('/')).toEqual([1, 2]);
    await api.updateCrawl(corpus.crawl.id, { keep_days: 0 });
    expect(await corpus.versions('/')).toEqual([2]);
    expect(String(await api.readContent(corpus.crawl.id, corpus.pageId('/')))).toContain('two');
  });
});
