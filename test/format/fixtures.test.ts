import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { Webhook } from 'standardwebhooks';
import { describe, expect, it, onTestFinished, test } from 'vitest';
import { openAwsBackend } from '../../lib/backend/aws/open.ts';
import type { Backend } from '../../lib/backend/backend.ts';
import { openEmbeddedBackend } from '../../lib/backend/embedded/open.ts';
import { FORMAT_KEY, FORMAT_VERSION, guardFormat } from '../../lib/backend/format.ts';
import { closedAfterTest, tempFolder } from '../support/backends.ts';
import { describeWithOpenSearch } from '../support/needs.ts';
import { startProcess } from '../support/processes.ts';
import { answerTo, exportedText } from './answers.ts';
import { type AwsDump, startDeployment } from './aws-dump.ts';
import { filesIn, fixtureFormats, fixtureOf, readJson, type Said } from './fixture.ts';
import { type Running, runEnded, runOn } from './running.ts';
import { startCrawl } from './scenario.ts';
import { feed, ORIGINS, page, SHELVES, startWeb, WEBHOOK_SECRET, type Web } from './sites.ts';

type Copy = { backend: Backend; deleteIndex(): unknown };

function copyOfFolder(format: number): string {
  const folder = tempFolder();
  cpSync(join(fixtureOf(format), 'data'), folder, { recursive: true });
  return folder;
}

async function openFolder(format: number): Promise<Copy> {
  const folder = copyOfFolder(format);
  const backend = closedAfterTest(openEmbeddedBackend(folder, { create: false }));
  return { backend, deleteIndex: () => rmSync(join(folder, 'search.db')) };
}

async function openDump(format: number, searchUrl: string): Promise<Copy> {
  const { env, restore, deleteIndex, stop } = await startDeployment(searchUrl);
  onTestFinished(stop);
  await restore(readJson(format, 'aws-dump.json'));
  return { backend: guardFormat(closedAfterTest(openAwsBackend(env))), deleteIndex };
}

const found = async ({ api }: Running, q: string): Promise<string[]> =>
  (await api.search({ q })).items.map(({ url }) => url).sort();
const asked = (site: Web['sites']['docs']): string[] =>
  site.requests.flatMap(({ path }) => (path === '/robots.txt' ? [] : path)).sort();

async function finishesWhatWasLeft(running: Running, web: Web): Promise<void> {
  await running.api.resumeCrawl('shop');
  for (const name of ['shop', 'unindexed', 'unstarted']) await runEnded(running, name);
  expect((await running.api.getCrawl('shop')).counts).toMatchObject({ fetched: 7, queued: 0, skipped: 0, failed: 0 });
  // The page that links to these is not fetched again, so they can only have come from the frontier and the inbox.
  expect([web.sites.shop, web.sites.depot, web.sites.notes].map(asked)).toEqual([SHELVES, ['/'], ['/later']]);
  expect(await found(running, 'godwit OR plover OR telescopes')).toEqual([
    `${ORIGINS.depot}/`,
    `${ORIGINS.notes}/`,
    `${ORIGINS.notes}/later`,
  ]);
}

async function recrawls(running: Running, web: Web): Promise<void> {
  const { api, until } = running;
  const before = await api.getCrawl('docs');
  web.routes.docs['/prices'] = page('Prices', 'A walk costs twelve guineas.');
  await api.recrawlCrawl('docs');
  await runEnded(running, 'docs');
  expect(await api.getCrawl('docs')).toMatchObject({ run: 3, counts: before.counts, reasons: before.reasons });
  const { items } = await api.listChanges('docs');
  expect(items).toMatchObject([{ url: `${ORIGINS.docs}/prices`, change: 'changed', from_version: 2, to_version: 3 }]);
  expect((await api.diffVersions('docs', items[0].id, { from: 1 })).diff).toMatch(/florins.*guineas/s);
  expect(web.sites.blocked.requests).toEqual([]);

  const isOfThisRun = ({ body }: { body: string }): boolean => body.includes('guineas');
  await until('the change is announced', () => web.hooks.some(isOfThisRun));
  for (const { id, body, headers } of web.hooks.filter(isOfThisRun)) {
    const sentAt = new Date(Number(headers['webhook-timestamp']) * 1000);
    expect(headers['webhook-signature']).toBe(new Webhook(WEBHOOK_SECRET).sign(id, sentAt, body));
  }

  web.routes.docs['/prices'] = page('Prices', 'A walk costs nine ducats.');
  await api.recrawlCrawl('docs');
  await runEnded(running, 'docs');
  expect((await api.listChanges('docs', { since_run: 2 })).items).toEqual([]);
  // A newer extractor needs each body once. After that the validators serve again.
  expect(web.sites.docs.requests.findLast(({ path }) => path === '/guide')?.headers['if-none-match']).toBe('"one"');
}

async function watchesOn({ api, until }: Running, web: Web): Promise<void> {
  const [{ id, runs }] = (await api.listMonitors()).items.filter(({ kind }) => kind === 'listing');
  web.routes.news['/feed'] = feed(['/regatta', '/ferry', '/lighthouse']);
  await api.runMonitor(id);
  await until('the monitor has run', async () => (await api.getMonitor(id)).runs > runs);
  expect((await api.getMonitor(id)).last_run).toMatchObject({ error: null, listed: 3, new: 1 });
  expect(asked(web.sites.news)).toEqual(['/feed', '/regatta']);
}

async function warehouseRows({ blobs }: Backend): Promise<string[]> {
  const { keys } = await blobs.list('warehouse/', { limit: 1_000 });
  const files = await Promise.all(keys.map((key) => blobs.get(key)));
  return files.flatMap((file) => String(file).split('\n').filter(Boolean));
}

function opensWhole(said: Said, open: () => Promise<Copy>): void {
  it('answers as it did, with every version of every page, and gives its export', async () => {
    const running = runOn((await open()).backend, said.at);
    for (const answer of said.answers) expect(await answerTo(running, said, answer), answer.path).toMatchObject(answer);
    expect(await exportedText(running, said)).toBe(said.exported);
    const repeated = await startCrawl(running, 'unstarted', `${ORIGINS.notes}/later`);
    expect(Date.parse(repeated.created_at)).toBeLessThanOrEqual(said.at);
  });

  it('answers a forgiving search before its index is upgraded', async () => {
    const { api } = runOn((await open()).backend, said.at);
    const { items } = await api.search({ q: 'heron zzqqxxj', match: 'best' });
    expect(items[0].snippet).toMatch(/heron/i);
  });

  it('has sections for every page, with no fetch', async () => {
    const { api } = runOn((await open()).backend, said.at);
    const pages = (await api.listPages('docs')).items.filter(({ versions }) => versions > 0);
    expect(pages.length).toBeGreaterThan(1);
    for (const { id } of pages) {
      const { items } = await api.listSections('docs', id);
      const markdown = String(await api.readContent('docs', id, { format: 'markdown' }));
      expect(items.map((section) => section.markdown).join('\n\n')).toBe(markdown);
    }
  });

  it('finishes what was left, recrawls, watches on, and rebuilds its index', async () => {
    const [{ backend, deleteIndex }, web] = await Promise.all([open(), startWeb()]);
    onTestFinished(web.close);
    const running = runOn(backend, said.at);
    const { api, until } = running;
    const [oldRows, oldEvents] = [await warehouseRows(backend), (await api.listEvents()).items];
    expect(Math.min(oldRows.length, oldEvents.length)).toBeGreaterThan(0);

    await running.working(web, async () => {
      await Promise.all([finishesWhatWasLeft, recrawls, watchesOn].map((step) => step(running, web)));
      const everything = 'ducats OR heron OR curlew OR tripods OR lighthouse';
      const indexed = await found(running, everything);
      expect(indexed).toHaveLength(8);
      // No run has written this page again, so only a rebuild can have given the index its words and its address.
      const mistyped = { q: 'herron', match: 'best', url_prefix: ORIGINS.docs } as const;
      await until('the index is upgraded', async () => (await api.search(mistyped)).corrected_query === 'heron');
      await deleteIndex();
      await until('the index is rebuilt', async () => (await found(running, everything)).length === indexed.length);
      expect(await found(running, everything)).toEqual(indexed);
    });

    expect((await api.listEvents()).items.slice(0, oldEvents.length)).toEqual(oldEvents);
    const rows = await warehouseRows(backend);
    expect(rows).toEqual(expect.arrayContaining([...oldRows, expect.stringContaining('Regatta')]));
    expect(new Set(rows).size).toBe(rows.length);
  });
}

describe.each(fixtureFormats())('format %i', (format) => {
  describe('a data folder', () => opensWhole(readJson(format, 'embedded.json'), () => openFolder(format)));
  describeWithOpenSearch('a dump of AWS', (url) =>
    opensWhole(readJson(format, 'aws.json'), () => openDump(format, url)),
  );

  it('says which format it is, so that an earlier release refuses it', () => {
    using db = new DatabaseSync(join(copyOfFolder(format), 'gossamer.db'));
    expect(db.prepare('PRAGMA user_version').get()?.user_version).toBe(format);
    const stamp = readJson<AwsDump>(format, 'aws-dump.json').table.find(({ pk }) => pk?.S === FORMAT_KEY.pk);
    expect(Number(stamp?.format?.N ?? 1)).toBe(format);
  });
});

test('every format up to this one has a fixture (npm run fixtures)', () => {
  expect(fixtureFormats()).toEqual(Array.from({ length: FORMAT_VERSION }, (_, at) => at + 1));
});

test('a fixture is not overwritten unasked', async () => {
  const before = filesIn(fixtureOf(FORMAT_VERSION));
  const { code, stderr } = await startProcess([process.execPath, 'test/format/make.ts']).ended;
  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining('--overwrite') });
  expect([...filesIn(fixtureOf(FORMAT_VERSION))].every(([name, bytes]) => before.get(name)?.equals(bytes))).toBe(true);
});
