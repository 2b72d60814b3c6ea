import { expect, it } from 'vitest';
import { deliveriesOf, reportFailures } from '../../lambdas/support/sqs.ts';

const batch = (...groups) => ({
  Records: groups.map((MessageGroupId, at) => ({
    messageId: `m${at}`,
    receiptHandle: `r${at}`,
    body: `body ${at}`,
    attributes: { MessageGroupId },
  })),
});

function reported(event, ...failedAt) {
  const failed = deliveriesOf(event).filter((_, at) => failedAt.includes(at));
  return reportFailures(event, failed).batchItemFailures.map((failure) => failure.itemIdentifier);
}

it('reports nothing where all went well', () => {
  expect(reported(batch('a', 'b'))).toEqual([]);
});

it('holds back what follows a failure in its group, and no other group', () => {
  expect(reported(batch('a', 'a', 'b', 'a'), 1)).toEqual(['m1', 'm3']);
});

it('reports only the failures of a standard queue', () => {
  expect(reported(batch(undefined, undefined, undefined), 1)).toEqual(['m1']);
});

it('leaves out a failure that the event did not bring', () => {
  expect(reportFailures(batch('a'), [{ body: 'body 0', receipt: 'other' }])).toEqual({ batchItemFailures: [] });
});
