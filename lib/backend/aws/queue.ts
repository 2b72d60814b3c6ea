import { randomUUID } from 'node:crypto';
import {
  DeleteMessageCommand,
  type SendMessageBatchRequestEntry as Entry,
  GetQueueAttributesCommand,
  ReceiveMessageCommand,
  SendMessageBatchCommand,
  type SQSClient,
} from '@aws-sdk/client-sqs';
import { checkedQueue } from '../checked.ts';
import { MAX_MESSAGE_BYTES, MAX_MESSAGES_PER_CALL } from '../limits.ts';
import type { Message, Queue } from '../queue.ts';
import { inParallel, untilDone } from './batches.ts';
import { ATTEMPT_TIMEOUT_MS, failure, request, unless } from './client.ts';
import { createSqsDeadLetters } from './dead-letters.ts';

/** A FIFO queue answers an expired receipt with the second of these. */
const STALE_RECEIPT_ERRORS = ['ReceiptHandleIsInvalid', 'InvalidParameterValue'];

/** Only the API is told where the dead letters are, so their URL is asked for when it is needed. */
export function createSqsQueue(client: SQSClient, QueueUrl: string, deadLettersUrl: () => string): Queue {
  const resource = `the SQS queue ${QueueUrl.split('/').at(-1)}`;

  /** The id is made once, before any try: SQS then drops a retry of this message, and never another message. */
  function entryOf({ body, group }: Message): Entry {
    const Id = randomUUID();
    const entry = { Id, MessageBody: body };
    return QueueUrl.endsWith('.fifo') ? { ...entry, MessageGroupId: group ?? Id, MessageDeduplicationId: Id } : entry;
  }

  async function attempt(Entries: Entry[]): Promise<Entry[]> {
    const command = new SendMessageBatchCommand({ QueueUrl, Entries });
    const { Failed = [] } = await request(resource, (options) => client.send(command, options));
    const refused = Failed.find(({ SenderFault, Code = '' }) => SenderFault && !Code.includes('Throttl'));
    if (refused) throw failure(resource, String(refused.Code));
    return Entries.filter((entry) => Failed.some(({ Id }) => Id === entry.Id));
  }

  function send(messages: Message[]): Promise<void> {
    return inParallel(batchesOf(messages), (batch) => untilDone(resource, batch.map(entryOf), attempt));
  }

  return checkedQueue({
    send,
    ...createSqsDeadLetters(client, deadLettersUrl, send),

    // The signal does not cut a poll short: SQS would still hand it a message, and so lock that group for nobody.
    async receive({ max, waitMs, visibilityMs }) {
      const WaitTimeSeconds = Math.ceil(waitMs / 1000);
      const command = new ReceiveMessageCommand({
        QueueUrl,
        MaxNumberOfMessages: max,
        WaitTimeSeconds,
        VisibilityTimeout: Math.ceil(visibilityMs / 1000),
      });
      const requestTimeout = WaitTimeSeconds * 1000 + ATTEMPT_TIMEOUT_MS;
      const { Messages = [] } = await request(resource, (options) =>
        client.send(command, { ...options, requestTimeout }),
      );
      return Messages.map(({ Body, ReceiptHandle }) => ({ body: String(Body), receipt: String(ReceiptHandle) }));
    },

    async check() {
      const command = new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ['QueueArn'] });
      await request(resource, (options) => client.send(command, options));
    },

    async delete(ReceiptHandle) {
      const command = new DeleteMessageCommand({ QueueUrl, ReceiptHandle });
      await request(resource, (options) => unless(STALE_RECEIPT_ERRORS, client.send(command, options)));
    },
  });
}

function batchesOf(messages: Message[]): Message[][] {
  const batches: Message[][] = [];
  let bytes = 0;
  for (const message of messages) {
    const size = Buffer.byteLength(message.body);
    const last = batches.at(-1);
    if (last && last.length < MAX_MESSAGES_PER_CALL && bytes + size <= MAX_MESSAGE_BYTES) {
      last.push(message);
      bytes += size;
    } else {
      batches.push([message]);
      bytes = size;
    }
  }
  return batches;
}
