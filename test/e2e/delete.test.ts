import { describe, expect, it } from 'vitest';
import { until } from '../support/processes.ts';
import { describeOnBothBackends, itWithManyHosts } from '../support/product.ts';
import { html } from '../support/site.ts';
import { tracesOf } from '../support/stored.ts';
import { linking, numbered, redirect } from './sites.ts';

const HOUR_MS = 3_600_000;
const PATIENCE = { timeout: 30_000, interval: 300 };

describeOnBothBackends('deleting', (product, { stored, skip }) => {
  const { api } = product;
  const total = async (q) => (await api.search({ q })).total;
  // Files go while they are being read.
  const traces = (id) => tracesOf(stored, id).catch((error) => [String(error)]);

  async function expectNothingLeft(id) {
    await expect.poll(async () => (await traces(id)).join(), PATIENCE).toContain('lastSweepAt');
    // A lease that is held would lapse in the skip.
    await until(async () => !(await stored()).rows.some((row) => row.includes('leaseUntil')));
    skip(HOUR_MS);
    await expect.poll(() => traces(id), PATIENCE).toEqual([]);
  }

  describe('that is deleted', { concurrent: false }, () => {
    it('is gone at once for every reader, and then leaves nothing of any run', async () => {
      const routes = {
        '/': redirect('/home'),
        '/home': linking('/a', '/b'),
        '/a': html('A', 'wombat one'),
        '/b': html('B', 'wombat two'),
      };
      const site = await product.site(routes);
      const settings = { seed_urls: [site.url], name: 'burrow', crawl_delay_ms: 0 };
      const { id } = await product.finish(await api.createCrawl(settings, 'first'));
      Object.assign(routes, { '/a': html('A', 'wombat three'), '/b': { status: 404 } });
      const { pages } = await product.finish(await api.recrawlCrawl(id));
      expect(await total('wombat')).toBe(1);

      expect(await api.deleteCrawl('burrow')).toEqual({ id, deleted: true });
      expect(await total('wombat')).toBe(0);
      const reads = [
        api.getCrawl(id),
        api.getCrawl('burrow'),
        api.getPage(id, pages[0].id),
        api.listChanges(id),
        api.recrawlCrawl(id),
        api.deleteCrawl(id),
        api.search({ q: 'wombat', crawl_id: [id] }),
      ];
      expect(await Promise.all(reads.map((read) => read.catch((error) => error.status)))).toEqual(reads.map(() => 404));
      expect((await api.listCrawls()).items).toEqual([]);
      await expect(api.createCrawl(settings, 'first')).rejects.toMatchObject({ status: 409 });

      const heir = await product.finish(await api.createCrawl(settings, 'second'));
      await expectNothingLeft(id);
      expect([(await api.getCrawl('burrow')).id, await total('wombat')]).toEqual([heir.id, 1]);
    });

    itWithManyHosts('in mid-crawl stops, and leaves another crawl of the same host whole', async () => {
      const leaf = ({ path }) => ({ delayMs: 40, body: html(path, `<p>numbat ${path}</p>`) });
      const far = await product.site({ '/': linking(...numbered(500, '/doomed/')), '*': leaf });
      const near = await product.site({
        '/doomed': linking(far.url, ...numbered(500, '/doomed/')),
        '/kept': linking(...numbered(40, '/kept/')),
        '*': leaf,
      });
      const doomed = await product.start(`${near.url}/doomed`, { allowed_hosts: [near.host, far.host] });
      const kept = await product.start(`${near.url}/kept`);
      await until(async () => (await api.search({ q: `numbat site:${far.host}` })).total > 0);

      await api.deleteCrawl(doomed.id);
      const { counts, pages } = await product.finish(kept);
      await expectNothingLeft(doomed.id);
      expect([counts.fetched, await total('numbat')]).toEqual([41, 40]);
      for (const { id, url } of pages) {
        expect(near.hits(new URL(url).pathname)).toBe(1);
        expect(String(await api.readContent(kept.id, id, { format: 'raw' }))).toContain('/kept/');
      }
      expect(far.requests.length).toBeLessThan(400);
      expect((await api.getHost(near.host)).jobs).toEqual([]);
    });
  });
});
