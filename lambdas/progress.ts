/** The API's one streamed route. A function either streams all of its answers or none, so this is one of its own. */
import type { APIGatewayProxyEvent } from 'aws-lambda';
import { app } from './support/app.ts';
import { basePathOf, streamResult, toRequest } from './support/gateway.ts';
import { logged } from './support/runtime.ts';
import { scaled } from './support/timing.ts';

/** Lambda does not say when a client has gone, and an open stream holds one of a new account's ten executions. */
const STREAM_MS = 60_000;

export const handler = awslambda.streamifyResponse<APIGatewayProxyEvent>((event, output, context) =>
  logged(async () => {
    const endStreams = AbortSignal.timeout(scaled(STREAM_MS));
    await streamResult(await app.fetch(toRequest(event), { basePath: basePathOf(event), endStreams }), output);
  })(event, context),
);
