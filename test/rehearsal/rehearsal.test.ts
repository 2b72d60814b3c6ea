import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { describeWithOpenSearch } from '../support/needs.ts';
import { crawl, edited, LATIN_1, PATIENCE, propertiesOf, rehearse } from './wiring.test-support.ts';

describeWithOpenSearch('the rehearsed stack', () => {
  let stack;
  beforeAll(async () => {
    stack = await rehearse();
  });
  afterAll(() => stack?.stop());

  it('crawls a site, finds its pages, and gives back their very bytes', async () => {
    const { id, site } = await crawl(stack);
    const { items } = await stack.get(`/search?q=${encodeURIComponent('weaver café')}`);
    expect(items).toMatchObject([{ url: `${site.url}/cafe`, title: 'Café' }]);
    const raw = await stack.request(`/crawls/${id}/pages/${items[0].page_id}/content?format=raw`);
    expect(Buffer.from(await raw.arrayBuffer())).toEqual(LATIN_1);
  });

  it('asks for the key, and for the stage', async () => {
    expect((await fetch(`${stack.url}/api/v1/crawls`)).status).toBe(401);
    expect((await fetch(`${stack.url}/healthz`)).status).toBe(200);
    expect((await fetch(new URL('/healthz', stack.url))).status).toBe(403);
  });

  it('is broken by a missing variable', async () => {
    const { startCrawl, logs, get } = await edited((template) => {
      delete propertiesOf(template, 'AWS::Lambda::Function', 'Indexer').Environment.Variables.GOSSAMER_BUCKET;
    });
    const { id } = await startCrawl();
    await vi.waitFor(() => expect(logs.join()).toContain('GOSSAMER_BUCKET is not set'), PATIENCE);
    expect((await get(`/crawls/${id}`)).status).toBe('running');
  });
});
