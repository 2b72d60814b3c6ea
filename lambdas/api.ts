import type { APIGatewayProxyEvent } from 'aws-lambda';
import { app } from './support/app.ts';
import { basePathOf, toRequest, toResult } from './support/gateway.ts';
import { logged } from './support/runtime.ts';

export const handler = logged(async (event: APIGatewayProxyEvent) => {
  const request = toRequest(event);
  // A path that is spelt oddly may lead here to the streamed route. Its one event then goes as a whole answer.
  const endStreams = AbortSignal.abort();
  return toResult(await app.fetch(request, { basePath: basePathOf(event), endStreams }), request);
});
