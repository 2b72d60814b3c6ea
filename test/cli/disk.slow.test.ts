/** A file system that is really full, which takes the right to mount one. The quick tests limit file sizes instead. */
import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, type TestContext, test } from 'vitest';
import { createClient } from '../../lib/api/client/client.ts';
import { createFileBlobs } from '../../lib/backend/embedded/blobs.ts';
import { EMBEDDED_TIMING } from '../../lib/jobs/timing.ts';
import { auditArchive, auditCrawl, exportedBytes } from '../support/audit.ts';
import { startChains } from '../support/chains.ts';
import { mountDisk } from '../support/disk.ts';
import { jsonRows } from '../support/exports.ts';
import { until } from '../support/processes.ts';
import { newUser } from './harness.ts';

const KB = 1024;

async function setUp({ skip }: TestContext) {
  const disk = mountDisk() ?? skip('this user may not mount a tmpfs');
  onTestFinished(() => disk[Symbol.dispose]());
  const chains = await startChains({ hosts: 2, width: 10, pages: 40, words: 2_000 });
  onTestFinished(() => chains[Symbol.asyncDispose]());
  const data = join(disk.folder, 'data');
  const user = newUser({ GOSSAMER_API_KEY: 'a-key' });
  const here = ['--data', data, '--allow-private'];
  const run = (...args: string[]) => user.run(...args, ...here);
  const crawl = (delayMs = 0) => run('crawl', ...chains.settings.seed_urls, '--delay-ms', String(delayMs));
  const requests = (count: number) => until(() => chains.sites[0].requests.length >= count);
  async function serve() {
    const server = await user.serve(...here);
    return { ...server, api: createClient({ baseUrl: server.url, apiKey: 'a-key' }) };
  }
  async function expectWhole(server?) {
    const { api } = server ?? (await serve());
    const [{ id }] = (await api.listCrawls()).items;
    await until(async () => (await api.getCrawl(id)).finished_at);
    expect(await auditCrawl(api, id, chains)).toEqual([]);
    expect((await auditArchive(createFileBlobs(data), id)).faults).toEqual([]);
    expect(readdirSync(join(data, 'incoming'))).toEqual([]);
  }
  return { disk, chains, data, run, crawl, requests, serve, expectWhole };
}

function expectFull({ code, stderr }) {
  expect(stderr).toMatch(/(^|\n)error: Cannot use .*: the disk is full\. .*\n$/);
  expect(stderr).not.toMatch(/warning|\n +at /);
  expect(code).toBe(1);
}

test('a folder that cannot be made is made later', async (context) => {
  const { disk, crawl, expectWhole } = await setUp(context);
  // No room for the database, for its shared memory, and for its tables.
  for (const left of [0, 30 * KB, 70 * KB]) {
    disk.fill(left);
    expectFull(await crawl());
  }
  disk.free();
  expect((await crawl()).code).toBe(0);
  await expectWhole();
});

test('a crawl says how to carry on, and loses no page to tries on a disk that is still full', async (context) => {
  const { disk, chains, crawl, requests, run, expectWhole } = await setUp(context);
  const crawling = crawl(30);
  await requests(5);
  disk.fill();
  const stopped = await crawling;
  expectFull(stopped);
  const resume = /To carry on: gossamer (resume \w+)/.exec(stopped.stderr)[1].split(' ');

  // Room to take the lease and fetch, but not to commit or let go.
  disk.fill(200 * KB);
  const asked = chains.sites[0].requests.length;
  await sleep(EMBEDDED_TIMING.leaseMs);
  expectFull(await run(...resume));
  expect(chains.sites[0].requests).toHaveLength(asked);

  disk.free();
  expect((await run(...resume)).code).toBe(0);
  await expectWhole();
});

test.for([0, 400])('serve carries on by itself after the disk had %i KB left', async (left, context) => {
  const { disk, chains, requests, serve, expectWhole } = await setUp(context);
  const server = await serve();
  await server.api.createCrawl({ ...chains.settings, crawl_delay_ms: 30 });
  await requests(5);
  disk.fill(left * KB);
  await until(() => server.output.stderr.includes('the disk is full'));
  await sleep(EMBEDDED_TIMING.leaseMs);
  expect((await server.api.listCrawls()).items).toMatchObject([{ status: 'running' }]);
  disk.free();
  await expectWhole(server);
});

test('an index and an export that find no room are made whole later', async (context) => {
  const { disk, data, crawl, run, serve, expectWhole } = await setUp(context);
  await crawl();
  const out = join(disk.folder, 'pages.jsonl');
  const exportTo = () => run('export', '--format', 'jsonl', '--out', out);
  // Room for the table's log, but not for the export's file.
  disk.fill(700 * KB);
  expectFull(await exportTo());
  rmSync(join(data, 'search.db'));
  disk.fill(900 * KB);
  const indexing = await run('reindex');
  expectFull(indexing);
  expect(indexing.stderr).toContain('search.db');
  expect(readdirSync(disk.folder).sort()).toEqual(['data', 'filler']);

  disk.free();
  expect((await run('reindex')).code).toBe(0);
  const server = await serve();
  const [{ id, counts }] = (await server.api.listCrawls()).items;
  const logged = server.output.stderr.length;
  disk.fill(700 * KB);
  const download = () => exportedBytes(server.api, id, 'jsonl');
  // The table's log may be the first to run out of room, and the request is then refused.
  const exporting = download().catch((error) => void expect(error.status).toBe(507));
  await until(() => server.output.stderr.includes('the disk is full', logged));
  disk.free();
  expect(jsonRows((await exporting) ?? (await download()))).toHaveLength(counts.fetched);
  await expectWhole(server);
});

test('serve and worker do not start on a disk that is nearly full', async (context) => {
  const { disk, crawl, run } = await setUp(context);
  await crawl();
  disk.fill(1024 * KB);
  expectFull(await run('serve', '--port', '0'));
  expectFull(await run('worker'));
});
