import { expect, it, onTestFinished, vi } from 'vitest';
import { describeWithOpenSearch } from '../support/needs.ts';
import { crawlKnownWeb, serveKnownWeb } from './known-web.ts';
import * as faults from './proxy/faults.ts';
import { useRehearsal } from './rehearsed.ts';

const { counted, every, only } = faults;
const isWorker = ({ caller }) => !caller.includes('Api');

describeWithOpenSearch('a rehearsed crawl has exact counts in spite of', () => {
  const stack = useRehearsal();

  it.each([
    ['throttling', every(20, faults.throttled), ['dynamodb', 'es', 's3', 'sqs']],
    ['5xx answers', every(20, faults.broken), ['dynamodb', 'es', 's3', 'sqs']],
    ['connections cut after a write was applied', every(20, faults.cutOffAfterWrite), ['dynamodb', 'es', 's3', 'sqs']],
    ['unprocessed batch items', faults.unprocessedItems, ['BatchGetItem', 'BatchWriteItem']],
    ['failed entries inside a 200', every(2, faults.failedEntries), ['SendMessageBatch']],
    ['empty pages with a cursor', faults.emptyPages(), ['Query']],
    ['429s for single documents', every(3, faults.bulkItemError(429, 'rejected_execution_exception')), ['es']],
    ['503s for single documents', every(3, faults.bulkItemError(503, 'unavailable_shards_exception')), ['es']],
  ])('%s', async (_, fault, targets) => {
    const watched = counted(fault);
    stack.inject(watched);
    await crawlKnownWeb(stack);
    const struck = watched.strikes.flatMap(({ service, operation }) => [service, operation]);
    expect(struck).toEqual(expect.arrayContaining(targets));
  });

  it('several messages of one group in a batch', async () => {
    const fetcher = stack.functions.all.find(({ spec }) => spec.arn.includes('Fetcher'));
    const invoke = vi.spyOn(fetcher, 'invoke');
    onTestFinished(() => invoke.mockRestore());
    stack.inject(faults.repeatedMessages);
    await crawlKnownWeb(stack);
    const batches = invoke.mock.calls.map(([{ Records }]) => Records.map((one) => one.attributes.MessageGroupId));
    expect(batches.some((groups) => new Set(groups).size < groups.length)).toBe(true);
  });

  it('a fetcher that is killed at its timeout, and writes that time out after they were applied', async () => {
    const web = await serveKnownWeb(stack);
    const killed = stack.logged(/Fetcher.*timed out after/);
    const unanswered = counted(only((call) => isWorker(call) && call.service === 's3', faults.timedOutAfterWrite));
    const heal = stack.inject(unanswered);
    const crawl = await web.start();
    await killed;
    heal();
    await web.expectExact(crawl);
    expect(unanswered.strikes.length).toBeGreaterThan(1);
  }, 120_000);

  it('OpenSearch being down for longer than the indexer tries', async () => {
    const web = await serveKnownWeb(stack);
    const gaveUp = stack.logged(/A batch was not indexed/);
    const heal = stack.inject(only(({ service }) => service === 'es', faults.broken));
    const crawl = await web.start();
    await gaveUp;
    expect((await stack.api.getCrawl(crawl.id)).status).toBe('running');
    heal();
    await web.expectExact(crawl);
  });
});
