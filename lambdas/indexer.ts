import type { SQSEvent } from 'aws-lambda';
import { indexBatches } from '../lib/search/indexer.ts';
import { logged, runtime } from './support/runtime.ts';
import { deliveriesOf, reportFailures } from './support/sqs.ts';

export const handler = logged(async (event: SQSEvent) => {
  const failed = await indexBatches(runtime, deliveriesOf(event));
  return reportFailures(event, failed);
});
