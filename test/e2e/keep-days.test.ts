import { randomBytes } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { until } from '../support/processes.ts';
import { describeOnBothBackends } from '../support/product.ts';
import { html } from '../support/site.ts';
import { linking } from './sites.ts';

const DAY_MS = 24 * 3_600_000;
const PATIENCE = { timeout: 30_000, interval: 300 };
const saying = (word, more = '') => html('Page', `<p>It says ${word}.</p>${more}`);

describeOnBothBackends('keep_days', (product, { stored, skip }) => {
  const { api } = product;

  async function archived(words) {
    const files = [...(await stored()).files].filter(([name]) => name.endsWith('.warc.gz'));
    const text = files.map(([, bytes]) => gunzipSync(bytes)).join();
    return words.filter((word) => text.includes(word));
  }

  /** A lease that is held would lapse in the skip. */
  async function skipDays(days) {
    await until(async () => !(await stored()).rows.some((row) => row.includes('leaseUntil')));
    skip(days * DAY_MS);
  }

  async function versionsOf(crawl, url) {
    const { id } = crawl.page(url);
    const read = async ({ version }) => {
      const [text, raw] = await Promise.all(
        ['text', 'raw'].map((format) => api.readContent(crawl.id, id, { format, version })),
      );
      expect(String(raw)).toContain(String(text).trim());
      return `${version} ${/says (\w+)/.exec(String(text))[1]}`;
    };
    return Promise.all((await api.listVersions(crawl.id, id)).items.map(read));
  }

  describe('with keep_days', { concurrent: false }, () => {
    it('frees each version as it comes due, and keeps the rest of its file', async () => {
      const routes = {
        '/': linking('/a', '/b', '/c', '/d'),
        '/a': saying('apple'),
        '/b': saying('birch'),
        '/c': saying('cedar'),
        '/d': saying('daisy'),
      };
      const site = await product.site(routes);
      const { id } = await product.crawl(site.url, { keep_days: 10 });
      Object.assign(routes, { '/a': saying('apricot'), '/c': { status: 404 } });
      await product.finish(await api.recrawlCrawl(id));
      await skipDays(5);
      Object.assign(routes, { '/a': saying('avocado'), '/b': saying('beech') });
      const crawl = await product.finish(await api.recrawlCrawl(id));
      const words = ['apple', 'apricot', 'birch', 'avocado', 'beech', 'cedar', 'daisy'];
      const versions = () => Promise.all(['/a', '/b', '/c', '/d'].map((path) => versionsOf(crawl, site.url + path)));
      const news = async () => [
        await api.listChanges(id, { since_run: 1 }),
        await api.listChanges(id),
        await api.listEvents(),
      ];
      await until(
        async () => (await api.listEvents()).items.filter(({ type }) => type === 'crawl.completed').length === 3,
      );
      const before = await news();
      expect(await archived(words)).toEqual(words);

      await skipDays(6);
      await expect.poll(() => archived(words), PATIENCE).toEqual(words.slice(1));
      expect(await versions()).toEqual([['2 apricot', '3 avocado'], ['1 birch', '2 beech'], ['1 cedar'], ['1 daisy']]);

      await skipDays(5);
      await expect.poll(() => archived(words), PATIENCE).toEqual(words.slice(3));
      expect(await news()).toEqual(before);
      await api.updateCrawl(id, { keep_days: null });
      expect(await versions()).toEqual([['3 avocado'], ['2 beech'], ['1 cedar'], ['1 daisy']]);
      await expect(api.readContent(id, crawl.page(`${site.url}/a`).id, { version: 1 })).rejects.toMatchObject({
        status: 404,
      });
    });

    it('waits a day before it copies a large file for one small version', async () => {
      const bulk = `<script>/*${randomBytes(400_000).toString('base64')}*/</script>`;
      const routes = { '/large': saying('larch', bulk), '/small': saying('sorrel') };
      const site = await product.site(routes);
      const { id } = await product.crawl([`${site.url}/large`, `${site.url}/small`], { host_concurrency: 2 });
      routes['/small'] = saying('spruce');
      const crawl = await product.finish(await api.recrawlCrawl(id));
      await api.updateCrawl(id, { keep_days: 0 });
      await until(async () => !(await api.getCrawl(id)).settling);
      expect(await versionsOf(crawl, `${site.url}/small`)).toEqual(['2 spruce']);
      expect(await archived(['sorrel'])).toEqual(['sorrel']);

      await skipDays(1);
      await expect.poll(() => archived(['sorrel', 'spruce', 'larch']), PATIENCE).toEqual(['spruce', 'larch']);
      expect(await versionsOf(crawl, `${site.url}/large`)).toEqual(['1 larch']);
    });
  });
});
