import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import type { APIGatewayProxyEvent, APIGatewayProxyResult } from 'aws-lambda';

/** A function may answer with 6 MiB. Base64 adds a third, and the headers need some room. */
export const MAX_BODY_BYTES = 4_600_000;

const ACCEPTS_GZIP = /\bgzip\b(?!;\s*q=0(\.0*)?(,|$))/;

/** What the caller's URL has before the app's own paths: the stage, unless a custom domain hides it. */
export function basePathOf(event: APIGatewayProxyEvent): string {
  const outer = event.requestContext.path.replace(/\/$/, '');
  const inner = event.path.replace(/\/$/, '');
  return outer.endsWith(inner) ? outer.slice(0, outer.length - inner.length) : `/${event.requestContext.stage}`;
}

export function toRequest(event: APIGatewayProxyEvent): Request {
  const headers = new Headers(pairsOf(event.multiValueHeaders));
  const url = new URL(`${headers.get('x-forwarded-proto') ?? 'https'}://${event.requestContext.domainName}`);
  url.pathname = event.path;
  url.search = new URLSearchParams(pairsOf(event.multiValueQueryStringParameters)).toString();
  const takesBody = event.httpMethod !== 'GET' && event.httpMethod !== 'HEAD';
  const body = takesBody && event.body ? Buffer.from(event.body, event.isBase64Encoded ? 'base64' : 'utf8') : null;
  return new Request(url, { method: event.httpMethod, headers, body });
}

/** The body always goes as base64, which the API's binary media types turn back into the very same bytes. */
export async function toResult(response: Response, request: Request): Promise<APIGatewayProxyResult> {
  const headers = new Headers(response.headers);
  let body = Buffer.from(await response.arrayBuffer());
  if (body.length > MAX_BODY_BYTES && ACCEPTS_GZIP.test(request.headers.get('accept-encoding') ?? '')) {
    body = gzipSync(body);
    headers.set('content-encoding', 'gzip');
    headers.delete('content-length');
  }
  if (body.length > MAX_BODY_BYTES) {
    // Lambda would refuse it, and the caller would learn no more than "Internal server error".
    const message = `the answer is ${body.length} bytes and Lambda carries ${MAX_BODY_BYTES}: accept gzip, or ask for less`;
    return toResult(Response.json({ error: { code: 'too_large', message } }, { status: 413 }), request);
  }
  const multiValueHeaders: Record<string, string[]> = {};
  for (const [name, value] of headers) multiValueHeaders[name] = [...(multiValueHeaders[name] ?? []), value];
  return { statusCode: response.status, multiValueHeaders, body: body.toString('base64'), isBase64Encoded: true };
}

/** Sends the status and headers as the prelude that API Gateway expects, then the body as it comes. */
export async function streamResult({ status, headers, body }: Response, output: Writable): Promise<void> {
  const stream = awslambda.HttpResponseStream.from(output, {
    statusCode: status,
    headers: Object.fromEntries(headers),
  });
  // The prelude goes with the first write, which an answer with no body would never make.
  stream.write('');
  await pipeline(body ?? [], stream);
}

function pairsOf(values: Record<string, string[] | undefined> | null): [string, string][] {
  return Object.entries(values ?? {}).flatMap(([name, all = []]) => all.map((one): [string, string] => [name, one]));
}
