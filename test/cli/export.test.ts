import { globSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { markdownFiles } from '../export/readers.ts';
import { jsonRows } from '../support/exports.ts';
import { expectRefusal, fanOfPages, newUser, QUICKLY, site } from './harness.ts';

it('exports to a file and to a folder, from a data folder and through an API', async () => {
  const user = newUser({ GOSSAMER_API_KEY: 'a-key-for-the-test' });
  const read = (name) => readFileSync(join(user.cwd, name));
  await user.json('crawl', (await site(fanOfPages(4))).url, ...QUICKLY);

  expect(await user.json('export', '--format', 'jsonl', '--out', 'pages.jsonl')).toMatchObject({ pages: 4 });
  expect(jsonRows(read('pages.jsonl'))).toHaveLength(4);
  await user.json('export', '--format', 'markdown', '--out', 'docs');
  const names = globSync('*/*.md', { cwd: join(user.cwd, 'docs') }).map((name) => name.replaceAll('\\', '/'));
  expect(names).toHaveLength(4);

  const { url } = await user.serve();
  await user.json('export', '--format', 'markdown', '--out', 'docs.zip', '--api', url);
  const files = markdownFiles(read('docs.zip'));
  expect(files.map(({ name }) => name).sort()).toEqual(names.sort());
  for (const { name, body } of files) expect(String(read(join('docs', name)))).toContain(body);

  const csv = (...args) => user.run('export', '--format', 'csv', '--api', url, ...args);
  expectRefusal(await csv('--out', 'docs'), 2, /--out must name a file/);
  expectRefusal(await csv('--out', 'pages.jsonl/a.csv'), 1, /Cannot write/);
  expectRefusal(await csv('--out', 'a.csv', '--since-run', '2'), 2, /--since-run must be from 0 to 1/);
  expect(readdirSync(user.cwd).sort()).toEqual(['.gossamer', 'docs', 'docs.zip', 'pages.jsonl']);
});
