import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, startProcess, until } from '../support/processes.ts';
import { html } from '../support/site.ts';
import { expectRefusal, fanOfPages, newUser, QUICKLY, site } from './harness.ts';

test('a crawl says what it will do and what it did, and can then be read and searched', async () => {
  const otter = html('Otter', '<p>It swims in cold water.</p>');
  const { url } = await site({
    '/': html('Home', '<p>Still water.</p><a href="/otter">one</a> <a href="/missing">two</a>'),
    '/otter': otter,
  });
  const { cwd, run, json, start } = newUser();

  const crawled = await run('crawl', url, '--name', 'zoo', '--max-pages', '50', ...QUICKLY);
  expect(crawled.code, crawled.stderr).toBe(0);
  for (const said of [url, '50 pages', join(cwd, '.gossamer'), 'gossamer pages zoo'])
    expect(crawled.stderr).toContain(said);
  expect(crawled.stdout).toMatch(/completed in .*\n.*2 fetched, 1 failed\n.*1 http_404/);

  expect(await json('status')).toMatchObject({ name: 'zoo', counts: { fetched: 2, failed: 1 } });
  expect((await run('list')).stdout).toMatch(/^ID .*\n\S+ +zoo +completed +2 /);
  expect((await run('pages', 'zoo', '--status', 'failed')).stdout).toMatch(/\nfailed +http_404 +1 +\S+\/missing\n$/);
  const first = await json('pages', '--limit', '2');
  expect([first, await json('pages', '--cursor', first.next_cursor)].map(({ items }) => items.length)).toEqual([2, 1]);
  expect((await run('show', `${url}/otter`)).stdout).toMatch(/title +Otter\n.*It swims in cold water/s);
  expect((await run('show', `${url}/otter`, '--format', 'raw')).stdout).toBe(otter);
  expectRefusal(await run('show', `${url}/stoat`), 1, /is not a page of/);
  expect((await run('search', 'swims')).stdout).toContain(`1. Otter\n   ${url}/otter\n`);
  expect((await json('search', 'water', '-cold')).items.map(({ title }) => title)).toEqual(['Home']);

  const prompt = start('search', '--json');
  prompt.child.stdin.end('water\n\nstoat\n');
  const answers = (await prompt.ended).stdout.trim().split('\n');
  expect(answers.map((line) => JSON.parse(line).total)).toEqual([2, 0]);

  const unread = start('pages');
  unread.child.stdout.destroy();
  expect(await unread.ended).toMatchObject({ code: 0, stderr: '' });
});

test('each flag becomes its setting, and a seeds file may have a byte order mark, comments and blank lines', async () => {
  const { url, host } = await site(fanOfPages(3));
  const { cwd, json } = newUser();
  writeFileSync(join(cwd, 'seeds.txt'), `\ufeff# mine\r\n${url}/p0\r\n\r\n  ${url}/p1  \r\n`);
  const flags = `--seeds seeds.txt --scope path --allowed-hosts ${host},*.example.com --include /p* --exclude /a --exclude /b
    --max-depth 0 --max-pages 9 --host-concurrency 2 --max-bytes 5000 --render never --no-sitemaps`;
  expect(await json('crawl', ...flags.split(/\s+/), ...QUICKLY)).toMatchObject({
    seed_urls: [`${url}/p0`, `${url}/p1`],
    scope: 'path',
    allowed_hosts: [host, '*.example.com'],
    include: ['/p*'],
    exclude: ['/a', '/b'],
    max_depth: 0,
    max_pages: 9,
    crawl_delay_ms: 0,
    host_concurrency: 2,
    max_bytes: 5000,
    render: 'never',
    sitemaps: false,
    counts: { fetched: 2 },
  });
});

test('no control character of a page reaches the terminal', async () => {
  const nasty = 'otter \x1b]0;title\x07 \x1b[2J \u009b31m \u202e';
  const { url } = await site({ '/': { headers: { 'content-type': 'text/plain; charset=utf-8' }, body: nasty } });
  const { run } = newUser();
  await run('crawl', url, ...QUICKLY);
  for (const args of [
    ['search', 'otter'],
    ['search', 'otter', '--json'],
    ['show', url],
    ['show', url, '--format', 'text'],
  ]) {
    const { stdout } = await run(...args);
    expect(stdout).toContain('otter');
    expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test('Ctrl-C stops cleanly, and the command that it prints carries on where it stopped', async () => {
  const { url, requests, hits } = await site(fanOfPages(60, 30));
  const { run, json, start } = newUser();
  const crawling = start('crawl', url, '--data', 'here', ...QUICKLY);
  await until(() => requests.length > 10);
  crawling.signalGroup('SIGINT');
  const stopped = await crawling.ended;
  expect(stopped.code).toBe(130);
  expect(stopped.stdout).toMatch(/running\n.* fetched, \d+ queued/);

  const asked = requests.length;
  for (const command of [['resume'], ['worker'], ['serve', '--port', '0']]) {
    expectRefusal(await run(...command, '--data', 'here'), 1, /unfinished crawl.*--allow-private/);
  }
  expect(requests).toHaveLength(asked);

  const [, printed] = /To carry on: gossamer (.*)\n/.exec(stopped.stderr);
  expect((await json(...printed.split(' '))).counts).toMatchObject({ fetched: 60, queued: 0 });
  // The one request that was in flight may have been abandoned.
  expect(Object.keys(fanOfPages(60)).filter((path) => hits(path) > 1).length).toBeLessThanOrEqual(1);
  expect((await run('resume', '--data', 'here')).stderr).toContain('nothing to resume');
});

test('after kill -9, resume completes the crawl with exact counts', async () => {
  const { url, requests } = await site(fanOfPages(100, 20));
  const { json, start } = newUser();
  const crawling = start('crawl', url, ...QUICKLY);
  await until(() => requests.length > 70);
  crawling.signalGroup('SIGKILL');
  await crawling.ended;
  expect(await json('resume', '--allow-private')).toMatchObject({ status: 'completed', counts: { fetched: 100 } });
  expect((await json('pages')).items).toHaveLength(100);
  expect((await json('search', 'everywhere')).total).toBe(100);
});

test('through npm, stdout holds only results, paths mean the typed folder, and hints are spelt for npm', async () => {
  const { url } = await site(fanOfPages(2));
  const { cwd, settings } = newUser({ npm_config_loglevel: undefined });
  const npm = (...args) => startProcess(['npm', '--prefix', ROOT, 'start', ...args], settings).ended;
  expect((await npm('--', 'crawl', url, ...QUICKLY)).stderr).toContain('npm start -- search');
  expect(existsSync(join(cwd, '.gossamer'))).toBe(true);
  expect(JSON.parse((await npm('--', 'search', 'everywhere', '--json')).stdout).total).toBe(2);
  expectRefusal(await npm('crawl', url, '--max-pages=1'), 2, /npm took --max-pages/);
});
