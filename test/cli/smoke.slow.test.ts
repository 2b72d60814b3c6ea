import { describe, expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../lib/api/client/client.ts';
import { createApp } from '../../lib/api/routes/app.ts';
import { openEmbeddedBackend } from '../../lib/backend/embedded/open.ts';
import { runSmokeTest } from '../../lib/cli/commands/smoke.ts';
import { createRuntime } from '../../lib/jobs/runtime.ts';
import { EMBEDDED_TIMING } from '../../lib/jobs/timing.ts';
import { runWorkers } from '../../lib/worker/local.ts';
import { closedAfterTest, tempFolder } from '../support/backends.ts';
import { html } from '../support/site.ts';
import { expectRefusal, fanOfPages, newUser, site } from './harness.ts';

const WITH_KEY = { GOSSAMER_API_KEY: 'a-key' };

test('smoke passes on a data folder, with a line a step, and fetches only a few pages', async () => {
  const { url, requests } = await site(fanOfPages(20));
  const { code, stdout, stderr } = await newUser().run('smoke', url, '--allow-private', '--no-render');
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout.match(/(?<=^ok {2})\w+/gm)).toEqual([
    'health',
    'readiness',
    'key',
    'progress',
    'crawl',
    'content',
    'search',
  ]);
  expect(requests.filter(({ path }) => path !== '/robots.txt')).toHaveLength(3);
});

test('smoke passes against an API, and blames the key when it is wrong', async () => {
  const { url } = await site({ '/': html('首页', '<p>数据库索引</p>') });
  const user = newUser(WITH_KEY);
  const api = (await user.serve('--allow-private')).url;
  expect(await user.json('smoke', url, '--api', api, '--no-render')).toMatchObject({ ok: true, failure: null });

  const { code, stdout, stderr } = await newUser({ GOSSAMER_API_KEY: 'other' }).run(
    'smoke',
    url,
    '--api',
    api,
    '--json',
  );
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, crawl_id: null, failure: { part: 'key' } });
  expect(stderr).toMatch(/^error: key failed: .*Look at GOSSAMER_API_KEY.*\n$/);
});

test('smoke blames the renderer where no browser starts, and leaves one crawl', async () => {
  const { url } = await site({ '/': html('Home', '<p>otters</p>') });
  const user = newUser({ GOSSAMER_CHROME: '/no/browser' });
  const { code, stderr } = await user.run('smoke', url, '--allow-private');
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: renderer failed: .*\/no\/browser.*--no-render/m)]);
  expect((await user.json('list')).items).toHaveLength(1);
});

test('smoke refuses a wait without bounds', async () => {
  expectRefusal(await newUser().run('smoke', 'http://127.0.0.1/', '--timeout-s', '0'), 2, /from 1 to 3600/);
});

const optionsFor = (seed, timeoutS) => ({ seed, timeoutS, stop: new AbortController().signal, async onPassed() {} });

test.each([
  ['gateway', { status: 403, body: '{"message":"Forbidden"}' }],
  ['gateway', { body: '{"hello":"world"}' }],
  ['api', { status: 502, body: '{"message":"Internal server error"}' }],
])('the %s is blamed for the answer %j', async (part, answer) => {
  const { url } = await site({ '*': answer });
  const client = createClient({ baseUrl: url, apiKey: 'key', retryWaitsMs: [] });
  expect(await runSmokeTest(client, optionsFor(url, 1))).toMatchObject({ passed: [], failure: { part } });
});

describe('the part that is blamed', () => {
  const down = () => Promise.reject(new Error('down'));

  function product({ workers = true, allowPrivate = true, streams = true } = {}) {
    const backend = closedAfterTest(openEmbeddedBackend(tempFolder()));
    const runtime = createRuntime({ backend, timing: EMBEDDED_TIMING, log: { info() {}, warn() {}, error() {} } });
    const operator = { allowPrivate, allowCidrs: [] };
    const app = createApp({ runtime, operator, apiKey: async () => 'key' });
    const stop = new AbortController();
    const working = workers && runWorkers(runtime, { operator, signal: stop.signal });
    onTestFinished(async () => void (await Promise.all([stop.abort(), working])));
    const fetch = (request) =>
      streams || !request.url.endsWith('/events') ? app.fetch(request) : new Response('', { status: 502 });
    const client = createClient({ baseUrl: 'http://127.0.0.1', apiKey: 'key', fetch, retryWaitsMs: [] });
    const smoke = async (routes = {}, timeoutS = 30) => {
      const { url } = await site({ '/': html('Home', '<p>otters</p>'), ...routes });
      return runSmokeTest(client, optionsFor(url, timeoutS));
    };
    return { backend, client, smoke };
  }

  test('is the fetcher when no worker runs, and the crawl is not left to start later', async () => {
    const { client, smoke } = product({ workers: false });
    const report = await smoke({}, 1);
    expect(report.failure?.part).toBe('fetcher');
    expect((await client.getCrawl(report.crawl_id)).status).toBe('cancelled');
  });

  test('is the stream of progress when that fails, though polling would work', async () => {
    expect((await product({ streams: false }).smoke()).failure?.part).toBe('progress');
  });

  test('is the fetcher, at once, while all is paused', async () => {
    const { client, smoke } = product();
    await client.pauseAll();
    expect((await smoke()).failure).toMatchObject({
      part: 'fetcher',
      message: expect.stringContaining('resume --all'),
    });
  });

  test.each([
    ['table', 'table', 'query', down],
    ['index', 'index', 'search', down],
    ['blobs', 'blobs', 'list', down],
    ['search', 'index', 'write', async () => {}],
  ])('is the %s when %s.%s is broken', async (part, port, method, broken) => {
    const { backend, smoke } = product();
    backend[port][method] = broken;
    expect((await smoke()).failure?.part).toBe(part);
  });

  test('is the indexer when pages are fetched and never indexed', async () => {
    const { backend, smoke } = product();
    backend.index.write = down;
    expect((await smoke({}, 8)).failure?.part).toBe('indexer');
  });

  test('is the scheduler when all is indexed and nothing completes the crawl', async () => {
    const { backend, smoke } = product();
    const { write } = backend.index;
    backend.index.write = (changes) => {
      backend.express.send = async () => {};
      return write(changes);
    };
    expect((await smoke({}, 8)).failure?.part).toBe('scheduler');
  });

  test.each([
    ['is missing', { '/': { status: 404 } }, 30, /404/],
    ['drops connections', { '*': (_request, response) => void response.destroy() }, 4, /robots\.txt|failed/],
    ['never answers', { '/': () => undefined }, 4, /waiting for .* to answer/],
    ['has no words', { '/': html('', '<p>1 2 3</p>') }, 30, /has a word/],
  ])('is the seed when it %s', async (_what, routes, timeoutS, message) => {
    const { failure } = await product().smoke(routes, timeoutS);
    expect(failure).toMatchObject({ part: 'seed', message: expect.stringMatching(message) });
  });

  test('is the seed when its address is refused', async () => {
    expect((await product({ allowPrivate: false }).smoke()).failure?.part).toBe('seed');
  });
});
