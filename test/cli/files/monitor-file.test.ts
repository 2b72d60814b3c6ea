import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readMonitorFile } from '../../../lib/cli/files/monitor-file.ts';
import { scratchFolder } from '../../support/processes.ts';

async function read(text) {
  const file = join(scratchFolder(), 'monitors.csv');
  writeFileSync(file, text);
  return (await readMonitorFile(file)).entries;
}

const url = 'https://example.com/news';
const monitor = { url, schedule: '10m', crawl_delay_ms: 1500, paused: false, labels: { topic: 'Sea, ships' } };

it.each([
  ['commas', `url,schedule,crawl_delay_ms,paused,topic\n${url},10m,1500,false,"Sea, ships"`, 2],
  [
    'a mark, a title and blank rows',
    `\ufeffPublishers;;\r\n\r\nTOPIC;Delay ms;URL;Paused;Interval\r\n;;\r\nSea, ships;1.500;${url};NO;10 Min\r\n`,
    5,
  ],
  ['a JSON list', `[\n\n${JSON.stringify(monitor, null, 2)}]`, 3],
  [
    'a wrapped list',
    `{"monitors": [\n{"URL": "${url}", "schedule": "10m", "crawlDelayMs": 1500, "paused": false, "Topic": "Sea, ships"}]}`,
    2,
  ],
])('reads a file with %s', async (_, text, line) => {
  expect(await read(text)).toEqual([{ line, value: monitor }]);
});

it('names a bad row by its line, and keeps the rest', async () => {
  expect(await read(`url,topic\nn/a,sea\n,sea\n${url},sea,ships\n${url},sea`)).toMatchObject([
    { line: 2, error: expect.stringContaining('not a URL') },
    { line: 3, error: 'it has no URL' },
    { line: 4, error: expect.stringContaining('more cells') },
    { line: 5, value: { url } },
  ]);
  expect(await read(`{"url": "${url}"}\n{"url": oops\n"${url}"`)).toMatchObject([
    { line: 1, value: { url } },
    { line: 2, error: expect.stringContaining('not valid JSON') },
    { line: 3, value: { url } },
  ]);
});

it('reads a JSON list that was typed by hand, past a broken entry', async () => {
  const text = `// Ours\n[\n{"url": "${url}", "delay_ms": "1.5E+03 ms",},\n{"url": NaN},\n"${url}", // too\n{"url":`;
  expect(await read(text)).toMatchObject([
    { line: 3, value: { url, crawl_delay_ms: 1500 } },
    { line: 4, error: expect.stringContaining('not valid JSON') },
    { line: 5, value: { url } },
    { line: 6, error: expect.stringContaining('never closed') },
  ]);
});
