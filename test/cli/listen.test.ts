import { expect, onTestFinished, test } from 'vitest';
import { listen } from '../../lib/cli/listen.ts';
import { KEY, openApi } from '../api/harness.ts';

test('a request with no Content-Length is served, whether its body is chunked or absent', async () => {
  const { app } = openApi();
  const server = await listen({ host: '127.0.0.1', port: 0, portFlag: '--port' }, (request) => app.fetch(request));
  onTestFinished(server.close);
  const headers = { 'x-api-key': KEY, 'content-type': 'application/json' };
  const body = new Blob([JSON.stringify({ seed_urls: ['example.com'], name: 'a' })]).stream();
  const url = `${server.url}/api/v1/crawls`;
  expect((await fetch(url, { method: 'POST', headers, body, duplex: 'half' })).status).toBe(201);
  expect((await fetch(`${url}/a`, { method: 'DELETE', headers })).status).toBe(202);
});
