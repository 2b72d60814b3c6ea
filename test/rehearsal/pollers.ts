import { DeleteMessageBatchCommand, type Message, ReceiveMessageCommand, type SQSClient } from '@aws-sdk/client-sqs';
import type { SQSBatchResponse } from 'aws-lambda';
import type { Functions } from './functions.ts';
import type { CreatedQueue } from './stores.ts';
import { type Deployment, miswired } from './template.ts';
import type { Trigger } from './triggers.ts';

/** How many batches Lambda works at once before it scales up. */
const DEFAULT_CONCURRENCY = 5;
const POLL_SECONDS = 1;

interface MappingProperties {
  EventSourceArn: string;
  FunctionName: string;
  Enabled?: boolean;
  BatchSize?: number;
  MaximumBatchingWindowInSeconds?: number;
  FunctionResponseTypes?: string[];
  ScalingConfig?: { MaximumConcurrency: number };
}

/** One poller for each invocation that an event source mapping allows at once. */
export function pollerTriggers(
  deployment: Deployment,
  functions: Functions,
  queues: Map<string, CreatedQueue>,
  sqs: SQSClient,
): Trigger[] {
  return deployment.idsOf('AWS::Lambda::EventSourceMapping').flatMap((id) => {
    const mapping = deployment.propertiesOf<MappingProperties>(id);
    const consumer = functions.find(mapping.FunctionName, id);
    const queue = queues.get(mapping.EventSourceArn);
    if (!queue) throw miswired(`${id} reads ${mapping.EventSourceArn}, which is no queue`);
    if (consumer.spec.timeoutMs > queue.visibilitySeconds * 1000) {
      throw miswired(`the function of ${id} may run for longer than its queue hides a message`);
    }
    if (mapping.MaximumBatchingWindowInSeconds) throw miswired(`${id} has a batching window, which is not supported`);
    deployment.created(id, { Ref: id });
    if (mapping.Enabled === false) return [];

    const QueueUrl = queue.url;
    async function fire(abortSignal: AbortSignal): Promise<void> {
      const receive = new ReceiveMessageCommand({
        QueueUrl,
        MaxNumberOfMessages: mapping.BatchSize ?? 10,
        WaitTimeSeconds: POLL_SECONDS,
        MessageSystemAttributeNames: ['All'],
      });
      const { Messages = [] } = await sqs.send(receive, { abortSignal });
      if (Messages.length === 0) return;
      const Records = Messages.map((message) => toRecord(message, mapping.EventSourceArn, deployment.region));
      const answer = await consumer.invoke({ Records });
      const done = mapping.FunctionResponseTypes?.includes('ReportBatchItemFailures')
        ? withoutFailures(Messages, answer as Partial<SQSBatchResponse> | null)
        : Messages;
      const Entries = done.map(({ ReceiptHandle }, place) => ({ Id: String(place), ReceiptHandle }));
      if (Entries.length > 0) await sqs.send(new DeleteMessageBatchCommand({ QueueUrl, Entries }), { abortSignal });
    }
    return Array.from({ length: mapping.ScalingConfig?.MaximumConcurrency ?? DEFAULT_CONCURRENCY }, () => ({
      id,
      fire,
    }));
  });
}

function toRecord(message: Message, eventSourceARN: string, awsRegion: string): object {
  return {
    messageId: message.MessageId,
    receiptHandle: message.ReceiptHandle,
    body: message.Body,
    attributes: message.Attributes,
    messageAttributes: {},
    md5OfBody: message.MD5OfBody,
    eventSource: 'aws:sqs',
    eventSourceARN,
    awsRegion,
  };
}

function withoutFailures(messages: Message[], answer: Partial<SQSBatchResponse> | null): Message[] {
  const failed = new Set<string | undefined>(answer?.batchItemFailures?.map((failure) => failure.itemIdentifier));
  const done = messages.filter((message) => !failed.has(message.MessageId));
  if (done.length + failed.size > messages.length) throw new Error('an unknown itemIdentifier fails the whole batch');
  return done;
}
