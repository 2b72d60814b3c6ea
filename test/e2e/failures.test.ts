import { gzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { describeOnBothBackends, itWithManyHosts } from '../support/product.ts';
import { html } from '../support/site.ts';
import { linking, plain, star } from './sites.ts';

describeOnBothBackends('failures', (product) => {
  it('tries a broken page four times and a missing one once', async () => {
    const site = await product.site({ ...star(4), '/0': { status: 500 }, '/1': { status: 410 } });
    const outcomes = (await product.crawl(site.url)).outcomes(site);
    expect(outcomes).toEqual({ '/': 'fetched', '/0': 'failed http_500', '/1': 'failed http_410', '/2': 'fetched' });
    expect([site.hits('/0'), site.hits('/1')]).toEqual([4, 1]);
  });

  it('says that nothing listens at the seed', async () => {
    const site = await product.site();
    await site.close();
    const crawl = await product.crawl(site.url);
    expect(crawl.outcomes(site)).toEqual({ '/': 'failed connection' });
    expect(crawl).toMatchObject({ stop_reason: 'nothing_fetched', stop_message: expect.stringMatching(/refused/i) });
  });

  it('fetches nothing while robots.txt fails, and asks again for the next crawl', async () => {
    const rules = { status: 500 };
    const site = await product.site({ ...star(1), '/robots.txt': rules });
    const crawl = await product.crawl(site.url);
    expect(crawl.outcomes(site)).toEqual({ '/': 'skipped robots_unreachable' });
    expect(crawl.stop_message).toMatch(/robots\.txt.*500/);
    expect(site.hits('/')).toBe(0);
    rules.status = 404;
    expect((await product.crawl(site.url)).counts.fetched).toBe(1);
  });

  it('names the status of a seed that is missing', async () => {
    const site = await product.site();
    expect((await product.crawl(site.url)).stop_message).toMatch(/404/);
  });

  it('keeps no half of a page whose connection broke', async () => {
    const whole = html('Whole', '<p>from start to end</p>');
    const site = await product.site({
      '/': (_, response) => {
        if (site.hits('/') > 1) return whole;
        response.writeHead(200, { 'content-type': 'text/html', 'content-length': whole.length });
        response.write(whole.slice(0, 100), () => response.destroy());
      },
    });
    const { id, pages } = await product.crawl(site.url);
    expect(String(await product.api.readContent(id, String(pages[0]?.id), { format: 'raw' }))).toBe(whole);
  });

  it('skips what is too large, once decoded, and what is no text', async () => {
    const site = await product.site({
      '/': linking('/large', '/packed', '/image', '/notes'),
      '/large': 'x'.repeat(5000),
      '/packed': { body: gzipSync('x'.repeat(5000)), headers: { 'content-encoding': 'gzip' } },
      '/image': { body: 'GIF89a', headers: { 'content-type': 'image/gif' } },
      '/notes': plain('some notes'),
    });
    expect((await product.crawl(site.url, { max_bytes: 2000 })).outcomes(site)).toEqual({
      '/': 'fetched',
      '/large': 'skipped too_large',
      '/packed': 'skipped too_large',
      '/image': 'skipped content_type',
      '/notes': 'fetched',
    });
  });

  itWithManyHosts('ends although pages say things that no row or index could hold', async () => {
    const huge = 'w'.repeat(450_000);
    const site = await product.site({
      ...star(8),
      '/0': html(huge, `<h1>${huge}</h1>`),
      '/1': `<html lang="${huge}"><p>language</p>`,
      '/2': html('a\0b &#xD800; \uFFFF 😀', '<p>c\0d &#xDC00;</p>'),
      '/3': `<meta http-equiv="refresh" content="0; url=/${huge}">`,
      '/4': linking(`/${huge}`, 'http://', '//[', '%'),
      '/5': '',
      '/6': html(`x${'😀'.repeat(2000)}`),
    });
    expect((await product.crawl(site.url)).counts.fetched).toBe(8);
  });
});
