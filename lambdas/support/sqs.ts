import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import type { Delivery } from '../../lib/backend/queue.ts';

export function deliveriesOf(event: SQSEvent): Delivery[] {
  return event.Records.map((record) => ({ body: record.body, receipt: record.receiptHandle }));
}

/**
 * Names the messages that Lambda must leave in the queue: those that failed and, as FIFO asks, all later ones of
 * their groups. Other groups are not held back. A failed delivery that the event did not bring comes back by itself,
 * and naming it would fail the whole batch.
 */
export function reportFailures(event: SQSEvent, failed: Delivery[]): SQSBatchResponse {
  const receipts = new Set(failed.map((delivery) => delivery.receipt));
  const stoppedGroups = new Set<string>();
  const batchItemFailures = [];
  for (const { messageId, receiptHandle, attributes } of event.Records) {
    const group = attributes.MessageGroupId ?? messageId;
    if (receipts.has(receiptHandle)) stoppedGroups.add(group);
    if (stoppedGroups.has(group)) batchItemFailures.push({ itemIdentifier: messageId });
  }
  return { batchItemFailures };
}
