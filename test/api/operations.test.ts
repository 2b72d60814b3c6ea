import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { MAX_RECEIVES } from '../../lib/backend/queue.ts';
import { KEY, openApi } from './harness.ts';

test('a host is known by the name that the crawler uses, and a change keeps what it leaves out', async () => {
  const { client } = openApi();
  await client.updateHost('BÜCHER.example', { blocked: true });
  await client.updateHost('https://bücher.example:8443/', { delay_ms: 900 });
  expect(await client.getHost('xn--bcher-kva.example')).toMatchObject({ blocked: true, delay_ms: 900, jobs: [] });
  expect(await client.updateHost('bücher.example', { delay_ms: null })).toMatchObject({
    blocked: true,
    delay_ms: null,
  });
});

test.each([
  ['*.example.com', {}, /is not a host/],
  ['example.com/docs', {}, /is not a host/],
  ['example.com', { block: true }, /did you mean blocked/],
  ['example.com', { delay_ms: -1 }, /^delay_ms must be a whole number/],
])('changing the host %s by %j is refused', async (name, change, message) => {
  const refused = { status: 400, message: expect.stringMatching(message) };
  await expect(openApi().client.updateHost(name, change)).rejects.toMatchObject(refused);
});

test('a reindex needs no body, and says where to ask after it', async () => {
  const { app, client } = openApi();
  const headers = { 'x-api-key': KEY };
  const response = await app.request('/api/v1/reindex', { method: 'POST', headers });
  expect(response.status).toBe(202);
  const job = await app.request(response.headers.get('location'), { headers });
  expect(await job.json()).toMatchObject({ crawl_id: null, status: 'running' });
  await expect(client.startReindex('nowhere')).rejects.toMatchObject({ status: 404 });
  await expect(client.getReindex('nothing')).rejects.toMatchObject({ status: 404 });
});

test('the dead letters of both queues are listed and sent again', async () => {
  const { backend, client } = openApi();
  const briefly = { max: 1, waitMs: 0, visibilityMs: 1 };
  for (const name of ['turns', 'documents']) {
    await backend[name].send([{ body: `of ${name}` }]);
    for (let n = 0; n <= MAX_RECEIVES; n++) await backend[name].receive(briefly).then(() => sleep(5));
  }
  const items = ['turns', 'documents'].map((queue) => ({ queue, body: `of ${queue}` }));
  expect(await client.listDeadLetters()).toEqual({ items, more: false, next_cursor: null });
  expect(await client.listDeadLetters({ limit: 1 })).toMatchObject({ items: [items[0]], more: true });
  expect(await client.resendDeadLetters()).toEqual({ resent: 2, more: false });
  expect(await backend.documents.receive(briefly)).toMatchObject([{ body: 'of documents' }]);
});
