import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { userAgent } from '../../../lib/web/http/http1.ts';
import { MAX_BUSY_SOCKETS, MAX_IDLE_SOCKETS } from '../../../lib/web/http/socket-pool.ts';
import { outcome, rawServer, testClient, testSite } from '../support.ts';

const maxBytes = 1000;
const hang = () => undefined;
const drip = (status, type) => (_, response) => {
  response.writeHead(status, { 'content-type': type });
  const timer = setInterval(() => response.write('x'), 5);
  response.on('close', () => clearInterval(timer));
};
const connectionsTo = (site) => new Set(site.requests.map(({ connection }) => connection)).size;

describe('a request', () => {
  test('carries its query byte for byte, its headers and our name', async () => {
    const site = await testSite({ '/50%-off?/a/&b=%zz': 'sale' });
    const onSent = vi.fn();
    const headers = { authorization: 'Bearer a', 'user-agent': 'Mozilla', 'content-length': '5' };
    const answer = await testClient().get({ url: `${site.url}/50%-off?/a/&b=%zz`, maxBytes, headers, onSent });
    expect(outcome(answer)).toBe('sale');
    expect(onSent).toHaveBeenCalledOnce();
    expect(site.requests[0].headers.authorization).toBe('Bearer a');
    expect(site.requests[0].headers['user-agent']).toMatch(/^gossamer\/\d\S+ \(\+https:.*gossamer-crawler\)$/);
  });

  test('is not sent if the last check before it throws', async () => {
    const site = await testSite({ '/': 'home' });
    const beforeSend = () => {
      throw new Error('Too late');
    };
    expect(await testClient().get({ url: site.url, maxBytes, beforeSend })).toMatchObject({ message: 'Too late' });
    expect(site.requests).toEqual([]);
  });

  test('is not sent with a header that would split it, nor is the value shown', async () => {
    const site = await testSite({});
    const answer = await testClient().get({ url: site.url, maxBytes, headers: { a: 'secret\r\nb: c' } });
    expect(answer).toMatchObject({ kind: 'failure', message: expect.not.stringContaining('secret') });
    expect(site.requests).toEqual([]);
  });

  test('names any contact URL in ASCII', () => {
    expect(userAgent({ contactUrl: 'https://a.test/é\nx' })).toContain('(+https://a.test/%C3%A9%0Ax)');
  });

  test('ignores proxy variables', async () => {
    const [site, proxy] = [await testSite({ '/': 'direct' }), await testSite({ '*': 'proxied' })];
    vi.stubEnv('http_proxy', proxy.url).stubEnv('NODE_USE_ENV_PROXY', '1');
    onTestFinished(() => vi.unstubAllEnvs());
    expect(outcome(await testClient().get({ url: site.url, maxBytes }))).toBe('direct');
  });
});

describe('limits', () => {
  test('one deadline covers DNS, the headers and a trickling body', async () => {
    const site = await testSite({ '/hang': hang, '/drip': drip(200, 'text/html') });
    const client = testClient({ timeoutMs: 500, resolve: () => new Promise(hang) });
    const urls = ['http://slow.test/', `${site.url}/hang`, `${site.url}/drip`];
    const answers = await Promise.all(urls.map((url) => client.get({ url, maxBytes })));
    expect(answers).toMatchObject([{ reason: 'timeout' }, { reason: 'timeout' }, { reason: 'timeout', status: 200 }]);
  });

  test('an endless body is refused or cut at the limit', async () => {
    const { url } = await testSite({ '/': drip(200, 'text/html') });
    expect(outcome(await testClient().get({ url, maxBytes: 3 }))).toBe('[too_large]');
    expect(outcome(await testClient().get({ url, maxBytes: 3, truncate: true }))).toBe('xxx');
  });

  test('a declared length over the limit is refused before the body comes', async () => {
    const url = await rawServer((socket) => socket.write('HTTP/1.1 200 OK\r\nContent-Length: 1001\r\n\r\n'));
    expect(outcome(await testClient().get({ url, maxBytes }))).toBe('[too_large]');
  });

  test('an unwanted type is dropped at its headers', async () => {
    const { url } = await testSite({ '/': drip(200, 'audio/mpeg') });
    const answer = await testClient().get({ url, maxBytes, wants: (type) => type !== 'audio/mpeg' });
    expect(answer).toMatchObject({ reason: 'content_type', status: 200, contentType: 'audio/mpeg' });
  });

  test('an error with an endless body is answered all the same', async () => {
    const { url } = await testSite({ '/': drip(503, 'text/html') });
    expect(await testClient().get({ url, maxBytes })).toMatchObject({ kind: 'response', status: 503 });
  });

  test('a signal or closing the client ends a request, and none starts after', async () => {
    const site = await testSite({ '/': hang });
    const [client, controller] = [testClient(), new AbortController()];
    const get = (signal) => client.get({ url: site.url, maxBytes, signal }).then(outcome);
    const [first, second] = [get(controller.signal), get()];
    await vi.waitUntil(() => site.requests.length === 2, 5000);
    controller.abort();
    expect([await first, await get(controller.signal)]).toEqual(['[aborted]', '[aborted]']);
    client.close();
    expect([await second, await get()]).toEqual(['[aborted]', '[aborted]']);
    expect(site.requests).toHaveLength(2);
  });
});

describe('connections', () => {
  test('one serves pages, errors, redirects and empty answers in turn', async () => {
    const site = await testSite({
      '/': 'home',
      '/missing': { status: 404, body: 'no' },
      '/old': { status: 301, headers: { location: '/' } },
      '/same': { status: 304, headers: { 'content-length': 4 } },
      '/chunks': (_, response) => void response.write('a', () => response.end('b')),
    });
    const client = testClient();
    const bodies = [];
    for (const path of ['/missing', '/old', '/same', '/chunks', '/']) {
      bodies.push(outcome(await client.get({ url: site.url + path, maxBytes })));
    }
    expect(bodies).toEqual(['', '', '', 'ab', 'home']);
    expect(connectionsTo(site)).toBe(1);
  });

  test.each([
    ['says it will close', 'Connection: close\r\nContent-Length: 2\r\n\r\nhi'],
    ['is about to time out', 'Keep-Alive: timeout=1\r\nContent-Length: 2\r\n\r\nhi'],
    ['sent more than it declared', 'Content-Length: 2\r\n\r\nhi there'],
  ])('one is not used again where the server %s', async (_, rest) => {
    const sockets = new Set();
    const url = await rawServer((socket) => sockets.add(socket) && socket.write(`HTTP/1.1 200 OK\r\n${rest}`));
    const client = testClient();
    for (const _ of [1, 2]) expect(outcome(await client.get({ url, maxBytes }))).toBe('hi');
    expect(sockets.size).toBe(2);
  });

  test('a server that closes after each answer without saying so costs one request, not every other', async () => {
    const answered = new Set();
    const url = await rawServer((socket) => {
      if (answered.has(socket)) socket.destroy();
      else answered.add(socket) && socket.write('HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nhi');
    });
    const client = testClient();
    const bodies = [];
    while (bodies.length < 5) bodies.push(outcome(await client.get({ url, maxBytes })));
    expect(bodies).toEqual(['hi', '[connection]', 'hi', 'hi', 'hi']);
  });

  test('requests past the limit wait their turn, and few sockets stay open', async () => {
    const gate = Promise.withResolvers();
    const sockets = new Set();
    const site = await testSite({
      '/': (_, { socket }) => sockets.add(socket) && gate.promise,
    });
    const client = testClient();
    const answers = Array.from({ length: MAX_BUSY_SOCKETS + 20 }, () => client.get({ url: site.url, maxBytes }));
    await vi.waitUntil(() => site.requests.length >= MAX_BUSY_SOCKETS, 8000);
    gate.resolve('hi');
    expect(new Set((await Promise.all(answers)).map(outcome))).toEqual(new Set(['hi']));
    expect(sockets.size).toBe(MAX_BUSY_SOCKETS);
    await client.get({ url: (await testSite({ '/': 'hi' })).url, maxBytes });
    await vi.waitUntil(() => [...sockets].filter(({ destroyed }) => !destroyed).length === MAX_IDLE_SOCKETS - 1, 3000);
  });
});

describe('address rules', () => {
  const operator = { allowPrivate: false, allowCidrs: ['127.0.0.2/32'] };

  test('hold for a literal, for localhost and for the address that a name resolves to', async () => {
    const site = await testSite({ '/': 'secret' });
    const client = testClient({ operator, resolve: async () => [site.host] });
    for (const host of [site.host, 'localhost', 'name.test']) {
      const answer = await client.get({ url: site.url.replace(site.host, host), maxBytes });
      expect(answer).toMatchObject({ reason: 'private_address', message: expect.stringContaining('--allow-cidr') });
    }
    expect(site.requests).toEqual([]);
  });

  test('leave no second look-up to rebind, and no refused address to fall back on', async () => {
    const site = await testSite({ '/': 'secret' });
    const resolve = vi.fn(async () => [site.host]).mockResolvedValueOnce([site.host, '127.0.0.2']);
    const client = testClient({ operator, resolve, timeoutMs: 1000 });
    expect((await client.get({ url: site.url.replace(site.host, 'name.test'), maxBytes })).kind).toBe('failure');
    expect(resolve).toHaveBeenCalledOnce();
    expect(site.requests).toEqual([]);
  });

  test('a name with no address is a DNS failure', async () => {
    expect(outcome(await testClient().get({ url: 'http://none.test/', maxBytes }))).toBe('[dns]');
  });

  test.each([
    [['127.0.0.2'], true],
    [['127.0.0.2', '127.0.0.3'], false],
    [['127.0.0.2', '93.184.216.34'], false],
    [[], false],
  ])('a host at %j is an allowed private one: %s', async (addresses, expected) => {
    expect(await testClient({ operator, resolve: async () => addresses }).isPrivate('name.test')).toBe(expected);
  });
});
