import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { describeWithOpenSearch } from '../support/needs.ts';
import { crawl, edited, propertiesOf, rehearse, remove } from './wiring.test-support.ts';

describeWithOpenSearch('the rehearsed stack', (openSearchUrl) => {
  let stack;
  beforeAll(async () => {
    stack = await rehearse();
  });
  afterAll(() => stack?.stop());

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
    it('pollers with no right to read their queue', async () => {
      const unread = edited((template) => {
        const { PolicyDocument: policy } = propertiesOf(template, 'AWS::IAM::Policy', 'Indexer');
        policy.Statement = policy.Statement.filter(({ Action }) => !Action.includes('sqs:ReceiveMessage'));
      });
      await expect(unread).rejects.toThrow(/Indexer.* is not authorized to perform: sqs:ReceiveMessage/);
    });

    it('a missing event source mapping', async () => {
      const { site } = await (await edited(remove('AWS::Lambda::EventSourceMapping', 'Fetcher'))).startCrawl();
      // The sound stack starts later, and finishes.
      await crawl(stack);
      expect(site.requests).toEqual([]);
    });

    it('a handler that is not exported', async () => {
      const misnamed = edited((template) => {
        propertiesOf(template, 'AWS::Lambda::Function', 'Scheduler').Handler = 'index.main';
      });
      await expect(misnamed).rejects.toThrow(/Scheduler.* does not start: index.main is not exported/);
    });

    it('a missing route', async () => {
      const { request } = await edited(remove('AWS::ApiGateway::Method', 'proxy'));
      expect(await (await request('/search?q=silk')).json()).toEqual({ message: 'Missing Authentication Token' });
    });

    it('a gateway with no permission to invoke', async () => {
      const { request } = await edited(remove('AWS::Lambda::Permission'));
      expect((await request('/crawls')).status).toBe(500);
    });

    it('a resource that it has no stand-in for', async () => {
      const unknown = edited((template) => {
        template.Resources.Stream = { Type: 'AWS::Kinesis::Stream' };
      });
      await expect(unknown).rejects.toThrow('nothing stands in for Stream');
    });
  });
});
