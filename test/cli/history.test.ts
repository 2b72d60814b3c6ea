import { expect, test } from 'vitest';
import { until } from '../support/processes.ts';
import { html } from '../support/site.ts';
import { expectRefusal, fanOfPages, newUser, QUICKLY, site } from './harness.ts';

test('recrawl counts the changes, which changes, diff and show then tell; update narrows with no flag', async () => {
  const user = newUser();
  const served = await site({
    ...fanOfPages(3),
    '/p0': () => html('Price', `<p>It costs ${served.hits('/p0') > 1 ? 'twelve' : 'eleven'} coins.</p>`),
  });
  const url = `${served.url}/p0`;
  await user.json('crawl', served.url, ...QUICKLY, '--no-sitemaps', '--name', 'shop', '--keep-days', '1.5');
  expectRefusal(await user.run('recrawl'), 1, /--allow-private/);
  expect((await user.run('recrawl', '--allow-private')).stdout).toMatch(/run 2.*0 added, 1 changed, 0 removed/s);
  expect((await user.run('changes')).stdout).toMatch(/^changed +1 to 2 +http.*\/p0$/m);
  expect((await user.run('diff', url)).stdout).toMatch(/^-It costs eleven coins\.\n\+It costs twelve coins\.\n$/m);
  expect((await user.run('show', url, '--version', '1')).stdout).toMatch(/version +1 of 2.*eleven/s);

  const updated = await user.json('update', 'shop', '--exclude', '/p0', '--clear', 'keep-days');
  expect(updated).toMatchObject({
    exclude: ['/p0'],
    keep_days: null,
    sitemaps: false,
    crawl_delay_ms: 0,
    settling: false,
  });
  expect((await user.json('search', 'coins')).total).toBe(0);
  const refusals = [
    [[], /Give a setting to change/],
    [['--clear', 'shedule'], /did you mean schedule/],
    [['--schedule', 'often'], /--schedule must be an interval/],
    [['--clear', 'delay-ms', '--delay-ms', '1'], /--delay-ms does not go with --clear/],
  ];
  for (const [flags, cause] of refusals) expectRefusal(await user.run('update', ...flags), 2, cause);
});

test('a secret that was made is shown, a followed crawl ends, and an open stream does not hold up serve', async () => {
  const user = newUser({ GOSSAMER_API_KEY: 'key' });
  const server = await user.serve('--allow-private');
  const api = ['--api', server.url];
  const served = await site({ ...fanOfPages(3), '/hook': 'taken' });
  const hook = ['--webhook-url', `${served.url}/hook`];
  const { stdout, stderr } = await user.run('crawl', served.url, '--delay-ms', '0', ...hook, ...api, '--json');
  const { id, status, webhook_secret: secret } = JSON.parse(stdout);
  expect([status, secret]).toEqual(['completed', expect.stringMatching(/^whsec_/)]);
  expect(stderr).toContain(`not shown again: ${secret}`);
  const events = () => fetch(`${server.url}/api/v1/crawls/${id}/events`, { headers: { 'x-api-key': 'key' } });
  expect(await (await events()).text()).toMatch(/^event: progress\n.*\n\nevent: done\nid: 1\.done\ndata: \{.*\}\n\n$/s);

  await user.json('pause', '--all', ...api);
  const following = user.start('recrawl', ...api);
  await until(() => following.output.stderr.includes('Everything is paused'));
  const open = await events();
  server.signalGroup('SIGTERM');
  expect(await open.text()).not.toContain('event: done');
  expect((await server.ended).code).toBe(0);

  await user.serve('--allow-private', '--port', new URL(server.url).port);
  await user.json('resume', '--all', ...api);
  expect(await following.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('0 changed') });
});
