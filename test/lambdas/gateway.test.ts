import { randomBytes } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { basePathOf, MAX_BODY_BYTES, toRequest, toResult } from '../../lambdas/support/gateway.ts';

const proxyEvent = (changes = {}, outerPath = '/live/api/v1/search') => ({
  httpMethod: 'GET',
  path: '/api/v1/search',
  multiValueHeaders: null,
  multiValueQueryStringParameters: null,
  body: null,
  isBase64Encoded: false,
  requestContext: { domainName: 'api.example', stage: 'live', path: outerPath },
  ...changes,
});

describe('a request', () => {
  it('keeps repeated parameters, and characters that mean something in a query', () => {
    const parameters = { q: ['c++ & 100% #1'], crawl_id: ['a', 'b'] };
    const url = new URL(toRequest(proxyEvent({ multiValueQueryStringParameters: parameters })).url);
    expect(url.origin + url.pathname).toBe('https://api.example/api/v1/search');
    expect([...url.searchParams]).toEqual([
      ['q', 'c++ & 100% #1'],
      ['crawl_id', 'a'],
      ['crawl_id', 'b'],
    ]);
  });

  it('stays on its own host whatever its path', () => {
    expect(new URL(toRequest(proxyEvent({ path: '//other.example/x' })).url).host).toBe('api.example');
  });

  it.each([
    ['base64', true],
    ['utf8', false],
  ])('has the body that came as %s', async (encoding, isBase64Encoded) => {
    const body = Buffer.from('{"name":"café"}').toString(encoding);
    expect(await toRequest(proxyEvent({ httpMethod: 'POST', body, isBase64Encoded })).json()).toEqual({ name: 'café' });
  });

  it.each([
    ['/live/api/v1/search', '/api/v1/search', '/live'],
    ['/live', '/', '/live'],
    ['/live/', '/', '/live'],
    ['/healthz', '/healthz', ''],
  ])('for %s, which the app sees as %s, has the base path "%s"', (outer, path, base) => {
    expect(basePathOf(proxyEvent({ path }, outer))).toBe(base);
  });
});

describe('a result', () => {
  const resultOf = (body, encodings = 'identity') =>
    toResult(new Response(body), toRequest(proxyEvent({ multiValueHeaders: { 'Accept-Encoding': [encodings] } })));

  it('carries bytes that are no text, and fits Lambda at the limit', async () => {
    const bytes = randomBytes(MAX_BODY_BYTES);
    const result = await resultOf(bytes);
    expect(result).toMatchObject({ statusCode: 200, isBase64Encoded: true });
    expect(Buffer.from(result.body, 'base64').equals(bytes)).toBe(true);
    expect(JSON.stringify(result).length).toBeLessThan(6 * 1024 * 1024);
  });

  it('is compressed where it would not fit otherwise', async () => {
    const result = await resultOf('a'.repeat(MAX_BODY_BYTES + 1), 'gzip, br');
    expect(result.multiValueHeaders['content-encoding']).toEqual(['gzip']);
    expect(gunzipSync(Buffer.from(result.body, 'base64'))).toHaveLength(MAX_BODY_BYTES + 1);
  });

  it.each(['identity', 'gzip;q=0', 'gzip'])('names the limit where %s cannot make it fit', async (encodings) => {
    const body = encodings === 'gzip' ? randomBytes(MAX_BODY_BYTES + 1) : 'a'.repeat(MAX_BODY_BYTES + 1);
    const result = await resultOf(body, encodings);
    expect(result.statusCode).toBe(413);
    expect(JSON.parse(atob(result.body)).error.message).toContain(String(MAX_BODY_BYTES));
  });
});
