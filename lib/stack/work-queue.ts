import { Duration } from 'aws-cdk-lib';
import { SqsEventSource } from 'aws-cdk-lib/aws-lambda-event-sources';
import { DeduplicationScope, FifoThroughputLimit, Queue, QueueEncryption } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { MAX_RECEIVES } from '../backend/queue.ts';
import type { BundledFunction } from './bundled-function.ts';

export interface WorkQueueProps {
  /** A function finds the queue in `GOSSAMER_NAME_QUEUE_URL`, and its dead letters in `GOSSAMER_NAME_DEAD_LETTERS_URL`. */
  name: string;
  /** Makes it FIFO. */
  grouped: boolean;
  consumerTimeout: Duration;
}

/**
 * How long a message stays hidden beyond its consumer's timeout. AWS advises six timeouts in all, to ride out
 * throttling; but a hidden message holds up its whole group, and the tick sends lost work again anyway.
 */
const VISIBILITY_MARGIN = Duration.seconds(30);

/** Without both, a FIFO queue takes 300 calls a second in all, however many groups it has. */
const HIGH_THROUGHPUT = {
  deduplicationScope: DeduplicationScope.MESSAGE_GROUP,
  fifoThroughputLimit: FifoThroughputLimit.PER_MESSAGE_GROUP_ID,
};

/** A queue with its dead letters. */
export class WorkQueue extends Construct {
  readonly queue: Queue;
  readonly deadLetters: Queue;
  readonly #prefix: string;

  constructor(scope: Construct, id: string, { name, grouped, consumerTimeout }: WorkQueueProps) {
    super(scope, id);
    this.#prefix = `GOSSAMER_${name}`;
    // CloudFormation refuses `FifoQueue: false`, so a standard queue leaves it out.
    const common = { ...(grouped && { fifo: true }), encryption: QueueEncryption.SQS_MANAGED, enforceSSL: true };
    this.deadLetters = new Queue(this, 'DeadLetters', { ...common, retentionPeriod: Duration.days(14) });
    this.queue = new Queue(this, 'Queue', {
      ...common,
      ...(grouped && HIGH_THROUGHPUT),
      visibilityTimeout: consumerTimeout.plus(VISIBILITY_MARGIN),
      deadLetterQueue: { queue: this.deadLetters, maxReceiveCount: MAX_RECEIVES },
    });
  }

  connectSender(sender: BundledFunction): void {
    sender.addEnvironment(`${this.#prefix}_QUEUE_URL`, this.queue.queueUrl);
    sender.allow(['sqs:SendMessage'], [this.queue.queueArn]);
  }

  /** Lets a function list the dead letters and send them again. */
  connectMender(mender: BundledFunction): void {
    this.connectSender(mender);
    mender.addEnvironment(`${this.#prefix}_DEAD_LETTERS_URL`, this.deadLetters.queueUrl);
    mender.allow(
      ['sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:ChangeMessageVisibility'],
      [this.deadLetters.queueArn],
    );
  }

  /** The limit is set on the event source, since reserving concurrency fails the deploy in a new account. */
  feed(consumer: BundledFunction, maxConcurrency: number): void {
    consumer.addEventSource(
      new SqsEventSource(this.queue, { batchSize: 10, maxConcurrency, reportBatchItemFailures: true }),
    );
  }
}
