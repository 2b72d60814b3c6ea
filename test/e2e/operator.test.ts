import { expect, it } from 'vitest';
import { describeOnBothBackends, FORBIDDEN_HOST, itWithManyHosts } from '../support/product.ts';
import { alias, meanGapMs, redirect, star } from './sites.ts';

const OPERATOR = { minDelayMs: 300, contactUrl: 'https://example.com/crawler' };

describeOnBothBackends(
  "the operator's settings",
  (product) => {
    it('never goes below the lowest delay, and names the contact', async () => {
      const site = await product.site(star(6));
      await product.crawl(site.url, { crawl_delay_ms: 0, host_concurrency: 8 });
      expect(meanGapMs(site)).toBeGreaterThan(240);
      for (const { headers } of site.requests) expect(headers['user-agent']).toContain(OPERATOR.contactUrl);
    });

    itWithManyHosts.each([
      ['/', 'private_address'],
      ['/robots.txt', 'robots_unreachable'],
    ])('does not follow %s to a refused address, and names the flag', async (path, reason) => {
      const inner = await product.site(star(1));
      using refused = await alias(inner, FORBIDDEN_HOST);
      const site = await product.site({ [path]: redirect(refused.url + path) });
      const crawl = await product.crawl(site.url);
      expect(crawl.reasons).toEqual({ [reason]: 1 });
      expect(crawl.stop_message).toMatch(/--allow-/);
      expect(inner.requests).toEqual([]);
    });
  },
  OPERATOR,
);
