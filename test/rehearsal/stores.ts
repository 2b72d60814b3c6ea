import {
  CreateTableCommand,
  type CreateTableInput,
  type DynamoDBClient,
  waitUntilTableExists,
} from '@aws-sdk/client-dynamodb';
import { CreateBucketCommand, type S3Client } from '@aws-sdk/client-s3';
import { CreateQueueCommand, GetQueueAttributesCommand, type SQSClient } from '@aws-sdk/client-sqs';
import type { Deployment } from './template.ts';
import './whole-groups.ts';

export interface CreatedQueue {
  url: string;
  visibilitySeconds: number;
}

export async function createTables(deployment: Deployment, client: DynamoDBClient): Promise<void> {
  for (const id of deployment.idsOf('AWS::DynamoDB::Table')) {
    const { AttributeDefinitions, KeySchema, GlobalSecondaryIndexes, BillingMode } =
      deployment.propertiesOf<CreateTableInput>(id);
    await client.send(
      new CreateTableCommand({ TableName: id, AttributeDefinitions, KeySchema, GlobalSecondaryIndexes, BillingMode }),
    );
    await waitUntilTableExists({ client, minDelay: 0.1, maxDelay: 0.5, maxWaitTime: 30 }, { TableName: id });
    deployment.created(id, { Ref: id, Arn: deployment.arn('dynamodb', `table/${id}`) });
  }
}

export async function createBuckets(deployment: Deployment, client: S3Client): Promise<void> {
  for (const id of deployment.idsOf('AWS::S3::Bucket')) {
    const name = id.toLowerCase();
    await client.send(new CreateBucketCommand({ Bucket: name }));
    deployment.created(id, { Ref: name, Arn: `arn:aws:s3:::${name}` });
  }
}

/** Returns the queues by ARN. The CDK lists a dead-letter queue before the queue that names it. */
export async function createQueues(deployment: Deployment, client: SQSClient): Promise<Map<string, CreatedQueue>> {
  const queues = new Map<string, CreatedQueue>();
  for (const id of deployment.idsOf('AWS::SQS::Queue')) {
    const { Tags: _, ...properties } = deployment.propertiesOf<Record<string, unknown>>(id);
    const Attributes = Object.fromEntries(
      Object.entries(properties).map(([name, value]) => [
        name,
        typeof value === 'string' ? value : JSON.stringify(value),
      ]),
    );
    const QueueName = properties.FifoQueue ? `${id}.fifo` : id;
    const { QueueUrl: url = '' } = await client.send(new CreateQueueCommand({ QueueName, Attributes }));
    const described = await client.send(new GetQueueAttributesCommand({ QueueUrl: url, AttributeNames: ['All'] }));
    const { QueueArn = '', VisibilityTimeout } = described.Attributes ?? {};
    deployment.created(id, { Ref: url, Arn: QueueArn, QueueName });
    queues.set(QueueArn, { url, visibilitySeconds: Number(VisibilityTimeout) });
  }
  return queues;
}
