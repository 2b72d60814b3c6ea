/** A queue's dead letters on SQS, which can show a message only by delivering it. */
import {
  ChangeMessageVisibilityCommand,
  DeleteMessageCommand,
  ReceiveMessageCommand,
  type SQSClient,
} from '@aws-sdk/client-sqs';
import { MAX_MESSAGES_PER_CALL } from '../limits.ts';
import type { Message, Queue } from '../queue.ts';
import { inParallel } from './batches.ts';
import { request } from './client.ts';

/** Outlasts the API's answer. It is also how long letters stay hidden if the caller dies while it holds them. */
const HOLD_SECONDS = 30;
/** A poll that does not wait asks only some of SQS's servers, and may find nothing in a queue that is not empty. */
const WAIT_SECONDS = 1;

type Held = Message & { id: string; ReceiptHandle: string };

/** The dead-letter queue has no redrive policy of its own, so receiving a letter uses nothing up. */
export function createSqsDeadLetters(
  client: SQSClient,
  urlOf: () => string,
  send: Queue['send'],
): Pick<Queue, 'listDead' | 'resendDead'> {
  const resource = (): string => `the SQS queue ${urlOf().split('/').at(-1)}`;

  async function hold(most: number): Promise<Held[]> {
    const command = new ReceiveMessageCommand({
      QueueUrl: urlOf(),
      MaxNumberOfMessages: Math.min(most, MAX_MESSAGES_PER_CALL),
      WaitTimeSeconds: WAIT_SECONDS,
      VisibilityTimeout: HOLD_SECONDS,
      MessageSystemAttributeNames: ['MessageGroupId'],
    });
    const { Messages = [] } = await request(resource(), (options) => client.send(command, options));
    return Messages.map(({ MessageId, Body, Attributes, ReceiptHandle }) => ({
      id: String(MessageId),
      body: String(Body),
      group: Attributes?.MessageGroupId,
      ReceiptHandle: String(ReceiptHandle),
    }));
  }

  async function release({ ReceiptHandle }: Held): Promise<void> {
    const command = new ChangeMessageVisibilityCommand({ QueueUrl: urlOf(), ReceiptHandle, VisibilityTimeout: 0 });
    await request(resource(), (options) => client.send(command, options));
  }

  async function remove({ ReceiptHandle }: Held): Promise<void> {
    const command = new DeleteMessageCommand({ QueueUrl: urlOf(), ReceiptHandle });
    await request(resource(), (options) => client.send(command, options));
  }

  return {
    // All are held to the end: one that was let go sooner would come again in place of those behind it.
    async listDead(limit) {
      const held = new Map<string, Held>();
      try {
        while (held.size < limit) {
          const before = held.size;
          for (const letter of await hold(limit - before)) held.set(letter.id, letter);
          if (held.size === before) break;
        }
      } finally {
        await inParallel([...held.values()], release);
      }
      return [...held.values()].map(({ body }) => body);
    },

    async resendDead(limit) {
      let resent = 0;
      while (resent < limit) {
        const letters = await hold(limit - resent);
        if (letters.length === 0) break;
        await send(letters);
        await inParallel(letters, remove);
        resent += letters.length;
      }
      return resent;
    },
  };
}
