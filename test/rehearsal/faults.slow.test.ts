import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { describeWithOpenSearch } from '../support/needs.ts';
import { HANG_UP } from './http.ts';
import { crawlKnownWeb, serveKnownWeb } from './known-web.ts';
import { bulkItemError, counted, every, only, timedOutAfterWrite } from './proxy/faults.ts';
import { useRehearsal } from './rehearsed.ts';

const OUTAGE_MS = 180_000;

describeWithOpenSearch("at AWS's own timing, a rehearsed crawl has exact counts in spite of", () => {
  const stack = useRehearsal({ timeScale: 1 });

  it('OpenSearch being down for three minutes', async () => {
    const web = await serveKnownWeb(stack);
    const heal = stack.inject(
      only(
        ({ service }) => service === 'es',
        () => HANG_UP,
      ),
    );
    const crawl = await web.start();
    await sleep(OUTAGE_MS);
    expect(await stack.api.getCrawl(crawl.id)).toMatchObject({ status: 'running', counts: { fetched: web.size } });
    await expect(stack.api.search({ q: web.word })).rejects.toThrow('The search index is unavailable');
    heal();
    await web.expectExact(crawl);
  });

  it('each kind of write timing out after it was applied', async () => {
    const fault = counted(only(({ caller }) => !caller.includes('Api'), every(40, timedOutAfterWrite)));
    stack.inject(fault);
    await crawlKnownWeb(stack);
    expect(new Set(fault.strikes.map(({ service }) => service))).toEqual(new Set(['dynamodb', 'es', 's3', 'sqs']));
  });

  it('a full disk, which refuses documents in a way that no quick retry mends', async () => {
    const fault = counted(bulkItemError(403, 'cluster_block_exception'), 2);
    stack.inject(fault);
    await crawlKnownWeb(stack);
    expect(fault.strikes).toHaveLength(2);
  });
});
