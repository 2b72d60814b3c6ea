import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { openAwsBackend } from '../../../lib/backend/aws/open.ts';
import { connect } from '../../../lib/backend/aws/search/connection.ts';
import { json, listen } from '../http.ts';
import { verify } from './signature.ts';

const HOLDER = { accessKeyId: 'ASIAEXAMPLE', secretAccessKey: 'secret', sessionToken: 'token' };
const DOMAIN = { service: 'es', region: 'eu-west-1', holders: [HOLDER] };
const MISMATCH = 'the signature does not match';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

/** A request as the product's own client puts it on the wire. */
async function signedRequest() {
  vi.stubEnv('AWS_ACCESS_KEY_ID', HOLDER.accessKeyId);
  vi.stubEnv('AWS_SECRET_ACCESS_KEY', HOLDER.secretAccessKey);
  vi.stubEnv('AWS_SESSION_TOKEN', HOLDER.sessionToken);
  let sent;
  const server = await listen(0, async ({ method, url, headers }, body) => {
    sent = { method, url, headers, body };
    return json(200, {});
  });
  onTestFinished(() => server[Symbol.asyncDispose]());
  const search = { method: 'POST', path: '/pages/_search', querystring: { b: 'x y*', a: 1 }, body: { q: 'café' } };
  await connect(server.origin, DOMAIN.region).transport.request(search);
  return sent;
}

it("accepts the signature of the product's OpenSearch client", async () => {
  expect(verify(await signedRequest(), DOMAIN)).toEqual({ signer: HOLDER });
});

it.each([
  ['body', (sent) => ({ ...sent, body: Buffer.from('{}') }), MISMATCH],
  ['path', (sent) => ({ ...sent, url: sent.url.replace('pages', 'other') }), MISMATCH],
  ['query', (sent) => ({ ...sent, url: `${sent.url}&c=1` }), MISMATCH],
  ['host', (sent) => ({ ...sent, headers: { ...sent.headers, host: 'other' } }), MISMATCH],
  ['token', (sent) => ({ ...sent, headers: { ...sent.headers, 'x-amz-security-token': '' } }), 'token is invalid'],
  ['authorization', (sent) => ({ ...sent, headers: { ...sent.headers, authorization: undefined } }), 'not signed'],
])('refuses a request whose %s was changed', async (_, change, flaw) => {
  expect(verify(change(await signedRequest()), DOMAIN).flaw).toContain(flaw);
});

it.each([{ service: 's3' }, { region: 'us-east-1' }, { holders: [{ ...HOLDER, secretAccessKey: 'other' }] }])(
  'refuses a request that was not signed for %j',
  async (other) => {
    expect(verify(await signedRequest(), { ...DOMAIN, ...other })).toEqual({ flaw: MISMATCH });
  },
);

it('refuses a signature that is over five minutes old', async () => {
  const sent = await signedRequest();
  vi.setSystemTime(Date.now() + 301_000);
  expect(verify(sent, DOMAIN)).toEqual({ flaw: 'the signature has expired' });
});

it('accepts a presigned link for its own object, until it expires', async () => {
  const { blobs } = openAwsBackend({
    AWS_ACCESS_KEY_ID: HOLDER.accessKeyId,
    AWS_SECRET_ACCESS_KEY: HOLDER.secretAccessKey,
    AWS_SESSION_TOKEN: HOLDER.sessionToken,
    AWS_REGION: DOMAIN.region,
    AWS_ENDPOINT_URL: 'http://127.0.0.1:1',
    GOSSAMER_BUCKET: 'bucket',
  });
  const { host, pathname, search } = new URL(await blobs.link('mine', 600_000));
  const check = (url) =>
    verify({ method: 'GET', url, headers: { host }, body: Buffer.alloc(0) }, { ...DOMAIN, service: 's3' });
  vi.setSystemTime(Date.now() + 590_000);
  expect(check(pathname + search)).toEqual({ signer: HOLDER });
  expect(check(`/bucket/other${search}`)).toEqual({ flaw: MISMATCH });
  expect(check(pathname + search.replace('Expires=600', 'Expires=900'))).toEqual({ flaw: MISMATCH });
  vi.setSystemTime(Date.now() + 11_000);
  expect(check(pathname + search)).toEqual({ flaw: 'the signature has expired' });
});
