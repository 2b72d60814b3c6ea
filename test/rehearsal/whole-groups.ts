/**
 * A receive from a FIFO queue takes as much of a group as fits, where fauxqs stops at one message. It has no setting
 * for this, so importing this file mends its queue class; pollers.test.ts notices when that no longer works.
 */

interface Received {
  ReceiptHandle: string;
}

interface FifoQueue {
  /** How many messages of each group are in flight. */
  fifoLockedGroups: Map<string, number>;
  inflightMessages: Map<string, { message: { messageGroupId: string } }>;
  dequeueFifo(max: number, ...rest: unknown[]): Received[];
}

const { SqsQueue } = await import(new URL('./sqs/sqsStore.js', import.meta.resolve('fauxqs')).href);
const prototype: FifoQueue = SqsQueue.prototype;
const oneOfEachGroup = prototype.dequeueFifo;

prototype.dequeueFifo = function (this: FifoQueue, max, ...rest) {
  const batch: Received[] = [];
  const groups: string[] = [];
  while (batch.length < max) {
    const more = oneOfEachGroup.call(this, max - batch.length, ...rest);
    if (more.length === 0) break;
    batch.push(...more);
    groups.push(...more.map((one) => String(this.inflightMessages.get(one.ReceiptHandle)?.message.messageGroupId)));
    for (const group of groups) this.fifoLockedGroups.delete(group);
  }
  for (const group of groups) this.fifoLockedGroups.set(group, (this.fifoLockedGroups.get(group) ?? 0) + 1);
  return batch;
};
