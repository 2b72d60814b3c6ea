/** Signature Version 4 from the receiving end, written from AWS's description. It shares no code with any signer. */
import { createHash, createHmac } from 'node:crypto';
import type { Sent, Service } from './calls.ts';

const MAX_CLOCK_SKEW_MS = 5 * 60_000;
const AUTHORIZATION = /^AWS4-HMAC-SHA256 Credential=([^/]+)\/[^,]+, ?SignedHeaders=([^,]+), ?Signature=(\w+)$/;

export interface Credentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken: string;
}

export interface Verifier<Holder> {
  service: Service;
  region: string;
  holders: Holder[];
}

const sha256 = (data: string | Buffer): string => createHash('sha256').update(data).digest('hex');
const hmac = (key: string | Buffer, data: string): Buffer => createHmac('sha256', key).update(data).digest();

function encode(text: string): string {
  return encodeURIComponent(text).replace(/[!'()*]/g, (one) => `%${one.charCodeAt(0).toString(16).toUpperCase()}`);
}

function canonicalRequest({ method, url, headers }: Sent, service: Service, names: string[], hash: string): string {
  const [, path = '', query = ''] = /^([^?]*)\??(.*)$/.exec(url) ?? [];
  const parameters = [...new URLSearchParams(query)]
    .filter(([name]) => name !== 'X-Amz-Signature')
    .map(([name, value]) => `${encode(name)}\0${encode(value)}`);
  return [
    method,
    // Every service but S3 encodes the path a second time.
    service === 's3' ? path : path.split('/').map(encode).join('/'),
    parameters.sort().join('&').replaceAll('\0', '='),
    names.map((name) => `${name}:${String(headers[name]).trim().replace(/\s+/g, ' ')}\n`).join(''),
    names.join(';'),
    hash,
  ].join('\n');
}

interface Claim {
  accessKeyId?: string;
  token: unknown;
  signature?: string;
  signedHeaders: string;
  stamp: string;
  lifeMs: number;
  unsignedPayload: boolean;
}

function claimInHeaders({ headers }: Sent): Claim {
  const [, accessKeyId, signedHeaders = '', signature] = AUTHORIZATION.exec(headers.authorization ?? '') ?? [];
  return {
    accessKeyId,
    token: headers['x-amz-security-token'],
    signature,
    signedHeaders,
    stamp: String(headers['x-amz-date']),
    lifeMs: MAX_CLOCK_SKEW_MS,
    unsignedPayload: headers['x-amz-content-sha256'] === 'UNSIGNED-PAYLOAD',
  };
}

/** A presigned URL. */
function claimInQuery({ url }: Sent): Claim | undefined {
  const { searchParams } = new URL(url, 'http://s3');
  const read = (name: string): string => searchParams.get(`X-Amz-${name}`) ?? '';
  if (read('Algorithm') !== 'AWS4-HMAC-SHA256') return undefined;
  return {
    accessKeyId: read('Credential').split('/')[0],
    token: read('Security-Token'),
    signature: read('Signature'),
    signedHeaders: read('SignedHeaders'),
    stamp: read('Date'),
    lifeMs: Number(read('Expires')) * 1000,
    unsignedPayload: true,
  };
}

/** Who signed the request, or else why AWS would refuse it. */
export function verify<Holder extends Credentials>(
  sent: Sent,
  { service, region, holders }: Verifier<Holder>,
): { signer: Holder } | { flaw: string } {
  const claim = (service === 's3' && claimInQuery(sent)) || claimInHeaders(sent);
  const { signature, stamp } = claim;
  if (!signature) return { flaw: 'the request is not signed' };
  const signer = holders.find((holder) => holder.accessKeyId === claim.accessKeyId);
  if (!signer || claim.token !== signer.sessionToken) return { flaw: 'the security token is invalid' };
  const names = claim.signedHeaders.split(';');
  if (!names.includes('host')) return { flaw: 'the host is not signed' };

  const ageMs = Date.now() - Date.parse(stamp.replace(/^(....)(..)(..)T(..)(..)(..)Z$/, '$1-$2-$3T$4:$5:$6Z'));
  if (!(ageMs >= -MAX_CLOCK_SKEW_MS && ageMs <= claim.lifeMs)) return { flaw: 'the signature has expired' };

  const unsigned = service === 's3' && claim.unsignedPayload;
  const request = canonicalRequest(sent, service, names, unsigned ? 'UNSIGNED-PAYLOAD' : sha256(sent.body));
  // The scope is the receiver's own, so a request that was signed for another service or region cannot match.
  const scope = [stamp.slice(0, 8), region, service, 'aws4_request'];
  const key = scope.reduce<string | Buffer>(hmac, `AWS4${signer.secretAccessKey}`);
  const expected = hmac(key, ['AWS4-HMAC-SHA256', stamp, scope.join('/'), sha256(request)].join('\n'));
  return expected.toString('hex') === signature ? { signer } : { flaw: 'the signature does not match' };
}
