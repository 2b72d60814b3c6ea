import { expect, it, onTestFinished } from 'vitest';
import { createGateway } from './gateway.ts';
import { listen } from './http.ts';

const BYTES = Buffer.from([0xff, 0x00, 0xe9]);
const echo = async ({ body, isBase64Encoded }) => ({ statusCode: 200, body, isBase64Encoded });

async function serve(invoke, { binaryMediaTypes = ['*/*'], timeoutMs = 29_000 } = {}) {
  const routes = [{ method: 'ANY', resource: '/{proxy+}', target: { invoke }, timeoutMs }];
  const api = { id: 'id', stage: 'live', binaryMediaTypes, routes, mayInvoke: () => true };
  const listener = await listen(
    0,
    createGateway(api, () => {}),
  );
  onTestFinished(() => listener[Symbol.asyncDispose]());
  return (path, body?) => fetch(listener.origin + path, { method: 'POST', body });
}

it("answers only under the stage, which it leaves out of the event's path", async () => {
  const post = await serve(async (event) => ({ statusCode: 200, body: `${event.path} ${event.requestContext.path}` }));
  expect(await (await post('/live/a/b')).text()).toBe('/a/b /live/a/b');
  expect((await post('/a/b')).status).toBe(403);
});

it.each([
  [['*/*'], true],
  [[], false],
])('carries bytes as base64 only for the binary media types: %j', async (binaryMediaTypes, intact) => {
  const post = await serve(echo, { binaryMediaTypes });
  expect(BYTES.equals(await (await post('/live/a', BYTES)).bytes())).toBe(intact);
});

it('refuses a body that is over 6 MiB once it is base64', async () => {
  const post = await serve(echo);
  expect((await post('/live/a', Buffer.alloc(4_700_000))).status).toBe(200);
  expect((await post('/live/a', Buffer.alloc(4_800_000))).status).toBe(413);
});

it("gives up on a function at the integration's timeout", async () => {
  const post = await serve(() => new Promise(() => {}), { timeoutMs: 50 });
  const response = await post('/live/a');
  expect([response.status, await response.json()]).toEqual([504, { message: 'Endpoint request timed out' }]);
});
