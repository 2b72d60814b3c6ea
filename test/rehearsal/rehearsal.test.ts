import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { describeWithOpenSearch } from '../support/needs.ts';
import { html, startSite } from '../support/site.ts';
import { startRehearsal } from './rehearsal.ts';

const PATIENCE = { timeout: 40_000, interval: 100 };
const LATIN_1 = Buffer.from('<title>Caf\xe9</title><p>Orb weavers drink caf\xe9.', 'latin1');

async function rehearse(editTemplate?) {
  const logs = [];
  const rehearsal = await startRehearsal({
    allowCidrs: ['127.0.0.0/8'],
    editTemplate,
    onLog: (line) => logs.push(line),
  });
  const request = (path, init = {}) =>
    fetch(`${rehearsal.url}/api/v1${path}`, {
      ...init,
      headers: { 'x-api-key': rehearsal.apiKey, 'content-type': 'application/json' },
    });
  const get = async (path) => (await request(path)).json();
  async function startCrawl() {
    const site = await startSite({
      '/': html('Home', '<p>Spiders spin silk.</p><a href="/cafe">More</a>'),
      '/cafe': { headers: { 'content-type': 'text/html; charset=iso-8859-1' }, body: LATIN_1 },
    });
    onTestFinished(() => site.close());
    const body = JSON.stringify({ seed_urls: [site.url], crawl_delay_ms: 0 });
    return { site, ...(await (await request('/crawls', { method: 'POST', body })).json()) };
  }
  return { ...rehearsal, logs, request, get, startCrawl };
}

function find(template, type, part = '') {
  return Object.keys(template.Resources).filter((id) => template.Resources[id].Type === type && id.includes(part));
}
const propertiesOf = (template, type, part) => template.Resources[find(template, type, part)[0]].Properties;
const remove = (type, part?) => (template) => {
  for (const id of find(template, type, part)) delete template.Resources[id];
};

describeWithOpenSearch('the rehearsed stack', (openSearchUrl) => {
  let stack;
  beforeAll(async () => {
    stack = await rehearse();
  });
  afterAll(() => stack?.stop());

  async function crawl(on) {
    const started = await on.startCrawl();
    await vi.waitFor(async () => expect((await on.get(`/crawls/${started.id}`)).status).toBe('completed'), PATIENCE);
    return started;
  }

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

  it('shares no search results with another rehearsal, and leaves no index behind', async () => {
    let alias;
    const other = await rehearse((template) => {
      alias = propertiesOf(template, 'AWS::Lambda::Function', 'Indexer').Environment.Variables.GOSSAMER_SEARCH_INDEX;
    });
    onTestFinished(() => other.stop());
    const { site } = await crawl(other);
    const hitsOn = async (on) =>
      (await on.get('/search?q=silk')).items.filter((hit) => hit.url.startsWith(site.url)).length;
    const indexes = async () => Object.keys(await (await fetch(`${openSearchUrl}/${alias}*`)).json());
    expect([await hitsOn(other), await hitsOn(stack)]).toEqual([1, 0]);
    expect(await indexes()).toHaveLength(1);
    await other.stop();
    expect(await indexes()).toEqual([]);
  });

  describe('is broken by', () => {
    async function broken(editTemplate) {
      const rehearsal = await rehearse(editTemplate);
      onTestFinished(() => rehearsal.stop());
      return rehearsal;
    }

    it('a missing variable', async () => {
      const { startCrawl, logs, get } = await broken((template) => {
        delete propertiesOf(template, 'AWS::Lambda::Function', 'Indexer').Environment.Variables.GOSSAMER_BUCKET;
      });
      const { id } = await startCrawl();
      await vi.waitFor(() => expect(logs.join()).toContain('GOSSAMER_BUCKET is not set'), PATIENCE);
      expect((await get(`/crawls/${id}`)).status).toBe('running');
    });

    it('pollers with no right to read their queue', async () => {
      const unread = broken((template) => {
        const { PolicyDocument: policy } = propertiesOf(template, 'AWS::IAM::Policy', 'Indexer');
        policy.Statement = policy.Statement.filter(({ Action }) => !Action.includes('sqs:ReceiveMessage'));
      });
      await expect(unread).rejects.toThrow(/Indexer.* is not authorized to perform: sqs:ReceiveMessage/);
    });

    it('a missing event source mapping', async () => {
      const { site } = await (await broken(remove('AWS::Lambda::EventSourceMapping', 'Fetcher'))).startCrawl();
      // The sound stack starts later, and finishes.
      await crawl(stack);
      expect(site.requests).toEqual([]);
    });

    it('a handler that is not exported', async () => {
      const misnamed = broken((template) => {
        propertiesOf(template, 'AWS::Lambda::Function', 'Scheduler').Handler = 'index.main';
      });
      await expect(misnamed).rejects.toThrow(/Scheduler.* does not start: index.main is not exported/);
    });

    it('a missing route', async () => {
      const { request } = await broken(remove('AWS::ApiGateway::Method', 'proxy'));
      expect(await (await request('/crawls')).json()).toEqual({ message: 'Missing Authentication Token' });
    });

    it('a gateway with no permission to invoke', async () => {
      const { request } = await broken(remove('AWS::Lambda::Permission'));
      expect((await request('/crawls')).status).toBe(500);
    });

    it('a resource that it has no stand-in for', async () => {
      const unknown = broken((template) => {
        template.Resources.Stream = { Type: 'AWS::Kinesis::Stream' };
      });
      await expect(unknown).rejects.toThrow('nothing stands in for Stream');
    });
  });
});
