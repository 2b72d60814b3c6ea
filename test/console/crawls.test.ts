import { expect, test } from 'vitest';
import { itWithManyHosts } from '../support/product.ts';
import { testCrawlViews } from './crawl-views.ts';
import { useEmbeddedServer } from './harness.ts';

const served = useEmbeddedServer();

testCrawlViews(served);

test("the console needs no key, and its policy does not replace the API's sandbox", async () => {
  const [page, answer] = await Promise.all([fetch(served.url), fetch(`${served.url}/openapi.json`)]);
  expect(page.status).toBe(200);
  expect(page.headers.get('content-security-policy')).toContain("default-src 'none'; script-src 'self';");
  expect(answer.headers.get('content-security-policy')).toContain('sandbox');
});

itWithManyHosts("a crawl's hosts are listed with their counts, a part at a time", async () => {
  const sites = await Promise.all([served.site({ '/': 'one' }), served.site({ '/': 'two' })]);
  const { id } = await served.crawl(sites.map(({ url }) => url));
  const read = async (cursor) => {
    const url = `${served.url}/api/v1/crawls/${id}/hosts?limit=1&cursor=${cursor}`;
    return (await fetch(url, { headers: { 'x-api-key': served.apiKey } })).json();
  };
  const first = await read('');
  const second = await read(first.next_cursor);
  expect(second.next_cursor).toBeNull();
  expect([...first.items, ...second.items].map(({ name, counts }) => [name, counts.fetched]).sort()).toEqual(
    sites.map(({ url }) => [new URL(url).hostname, 1]).sort(),
  );
});
