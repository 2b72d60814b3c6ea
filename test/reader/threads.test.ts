import { expect, it, onTestFinished } from 'vitest';
import { createThread } from '../../lib/reader/threads.ts';
import { html } from '../support/site.ts';
import { HEAVY, reading } from './in-thread.ts';

it('gives each caller its own page', async () => {
  const read = reading({ threads: 2 });
  const titles = ['a', 'b', 'c', 'd', 'e'];
  expect(await Promise.all(titles.map((title) => read(html(title))))).toMatchObject(titles.map((title) => ({ title })));
});

it.each([
  [{ timeoutMs: 600 }, /more than 0.6 s/],
  [{ heapMb: 32 }, /more than 32 MB/],
])('refuses only the page that passes %j, and reads the one behind it', async (limit, message) => {
  const read = reading(limit);
  expect(await Promise.all([read(HEAVY), read(html('Next'))])).toMatchObject([
    { kind: 'refused', reason: 'unreadable', message: expect.stringMatching(message) },
    { kind: 'page', title: 'Next' },
  ]);
});

it('reads the pages behind a slow one in a spare thread, and still gives each its own answer', async () => {
  const read = reading({ slowMs: 50, timeoutMs: 2_500 });
  const order: string[] = [];
  const slow = read(HEAVY).then(() => order.push('slow'));
  for (const page of await Promise.all(['a', 'b'].map((title) => read(html(title))))) order.push(page.title);
  await slow;
  expect(order).toEqual(['a', 'b', 'slow']);
  expect(await read(html('c'))).toMatchObject({ title: 'c' });
});

it('does not count the time in which a thread has no processor', async () => {
  const waits = `import { parentPort } from 'node:worker_threads';
    parentPort.on('message', () => setTimeout(() => parentPort.postMessage('read'), 600));
    parentPort.postMessage('ready');`;
  const thread = createThread(new URL(`data:text/javascript,${encodeURIComponent(waits)}`), { timeoutMs: 200 });
  onTestFinished(thread.stop);
  expect(await thread.read('a page')).toBe('read');
});

it('throws, and blames no page, each time that its thread cannot start', async () => {
  const read = reading({ heapMb: 4 });
  await expect(read(html('First'))).rejects.toThrow(/memory/);
  await expect(read(html('Second'))).rejects.toThrow(/memory/);
});
