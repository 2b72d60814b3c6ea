import { GetQueueAttributesCommand, ReceiveMessageCommand, SendMessageBatchCommand } from '@aws-sdk/client-sqs';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { startLocalAws } from '../support/local-aws.ts';
import { pollerTriggers } from './pollers.ts';
import { createQueues } from './stores.ts';
import { beginDeployment } from './template.ts';

const REPORTING = { FunctionResponseTypes: ['ReportBatchItemFailures'] };
let aws;
let queueCount = 0;
beforeAll(async () => {
  aws = await startLocalAws();
});
afterAll(() => aws.stop());

/** Maps a queue of three messages to a function. */
async function map(properties, invoke, { timeoutMs = 1_000, group = undefined } = {}) {
  const id = `Queue${queueCount++}`;
  const Resources = {
    [id]: { Type: 'AWS::SQS::Queue', Properties: { VisibilityTimeout: 30, ...(group && { FifoQueue: true }) } },
    Mapping: {
      Type: 'AWS::Lambda::EventSourceMapping',
      Properties: { EventSourceArn: { 'Fn::GetAtt': [id, 'Arn'] }, ...properties },
    },
  };
  const deployment = beginDeployment({ Resources }, aws.env.AWS_REGION);
  const queues = await createQueues(deployment, aws.sqs);
  const [{ url: QueueUrl }] = queues.values();
  const Entries = ['a', 'b', 'c'].map((Id) => ({
    Id,
    MessageBody: Id,
    ...(group && { MessageGroupId: group, MessageDeduplicationId: Id }),
  }));
  await aws.sqs.send(new SendMessageBatchCommand({ QueueUrl, Entries }));
  const pollers = pollerTriggers(deployment, { find: () => ({ spec: { timeoutMs }, invoke }) }, queues, aws.sqs);
  async function undeleted() {
    const { Attributes } = await aws.sqs.send(new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['All'] }));
    return Number(Attributes.ApproximateNumberOfMessages) + Number(Attributes.ApproximateNumberOfMessagesNotVisible);
  }
  const receive = async () => (await aws.sqs.send(new ReceiveMessageCommand({ QueueUrl }))).Messages ?? [];
  return { pollers, undeleted, receive, poll: () => pollers[0].fire(new AbortController().signal) };
}

const failFirst = async ({ Records }) => ({ batchItemFailures: [{ itemIdentifier: Records[0].messageId }] });

it('keeps to the batch size and the concurrency of the mapping', async () => {
  const events = [];
  const { pollers, poll } = await map({ BatchSize: 2, ScalingConfig: { MaximumConcurrency: 3 } }, async (event) => {
    events.push(event);
  });
  await poll();
  expect(pollers).toHaveLength(3);
  expect(events).toMatchObject([{ Records: [{ eventSource: 'aws:sqs' }, { eventSource: 'aws:sqs' }] }]);
});

it('delivers several messages of one group in a batch, in order, and holds the group until all are deleted', async () => {
  let bodies;
  async function failSecond({ Records }) {
    bodies = Records.map((record) => record.body);
    return { batchItemFailures: [{ itemIdentifier: Records[1].messageId }] };
  }
  const { poll, receive, undeleted } = await map({ ...REPORTING, BatchSize: 2 }, failSecond, { group: 'host' });
  await poll();
  expect(bodies).toEqual(['a', 'b']);
  expect([await undeleted(), await receive()]).toEqual([2, []]);
});

it.each([
  [REPORTING, 1],
  [{}, 0],
])('heeds a reported failure only where the mapping asks for it: %j', async (properties, left) => {
  const { poll, undeleted } = await map(properties, failFirst);
  await poll();
  expect(await undeleted()).toBe(left);
});

it('fails the whole batch for an id that was not in it', async () => {
  const { poll, undeleted } = await map(REPORTING, async () => ({ batchItemFailures: [{ itemIdentifier: 'other' }] }));
  await expect(poll()).rejects.toThrow('unknown itemIdentifier');
  expect(await undeleted()).toBe(3);
});

it('refuses, as Lambda does, a function that may outlast the visibility timeout', async () => {
  await expect(map({}, failFirst, { timeoutMs: 31_000 })).rejects.toThrow('longer than its queue hides a message');
});
