/** What API Gateway does with the output of a function in the transfer mode STREAM. */
import { PassThrough } from 'node:stream';
import type { APIGatewayProxyResult } from 'aws-lambda';
import type { Answer } from './http.ts';
import type { Route } from './routes.ts';

const DELIMITER = Buffer.alloc(8);
const MAX_PRELUDE_BYTES = 16 * 1024;

type Prelude = Omit<APIGatewayProxyResult, 'body'>;

export function headersOf({ headers, multiValueHeaders }: Prelude): Answer['headers'] {
  const given = Object.entries({ ...headers, ...multiValueHeaders });
  const passed = given.filter(([name]) => name.toLowerCase() !== 'content-length');
  return Object.fromEntries(passed.map(([name, value]) => [name, [value].flat().map(String)]));
}

/** Answers once the prelude has come. The function runs on when the client has gone or the gateway has given up. */
export function streamAnswer(
  { target, timeoutMs }: Route,
  event: object,
  onBreak: (error: Error) => void,
): Promise<Answer> {
  const { promise, resolve, reject } = Promise.withResolvers<Answer>();
  const body = new PassThrough();
  let head: Buffer | undefined = Buffer.alloc(0);

  function take(chunk: Buffer): void {
    if (!head) return void (body.destroyed || body.write(chunk));
    head = Buffer.concat([head, chunk]);
    const end = head.subarray(0, MAX_PRELUDE_BYTES).indexOf(DELIMITER);
    if (end < 0) return;
    try {
      const prelude: Prelude = JSON.parse(head.subarray(0, end).toString());
      body.write(head.subarray(end + DELIMITER.length));
      head = undefined;
      resolve({ status: prelude.statusCode, headers: headersOf(prelude), body: '', stream: body });
    } catch (error) {
      reject(error);
    }
  }

  function cut(error: Error): void {
    if (head) reject(error);
    else onBreak(error);
    body.destroy();
  }

  const timer = setTimeout(() => cut(new Error('the stream outlasted its timeout')), timeoutMs).unref();
  target
    .invoke(event, take)
    .then(() => (head ? cut(new Error('the streamed answer has no prelude')) : body.end()), cut)
    .finally(() => clearTimeout(timer));
  return promise;
}
