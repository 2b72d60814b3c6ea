import type { RemovalPolicy } from 'aws-cdk-lib';
import { AttributeType, BillingMode, ProjectionType, Table } from 'aws-cdk-lib/aws-dynamodb';
import { Construct } from 'constructs';
import type { BundledFunction } from './bundled-function.ts';

const ACTIONS = {
  read: ['dynamodb:GetItem', 'dynamodb:BatchGetItem', 'dynamodb:Query'],
  put: ['dynamodb:PutItem'],
  update: ['dynamodb:UpdateItem'],
  delete: ['dynamodb:DeleteItem'],
  writeMany: ['dynamodb:BatchWriteItem'],
};

/** The table of crawls, hosts, frontiers and pages. */
export class State extends Construct {
  readonly table: Table;

  constructor(scope: Construct, id: string, removalPolicy: RemovalPolicy) {
    super(scope, id);
    this.table = new Table(this, 'Table', {
      partitionKey: { name: 'pk', type: AttributeType.STRING },
      sortKey: { name: 'sk', type: AttributeType.STRING },
      billingMode: BillingMode.PAY_PER_REQUEST,
      pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
      removalPolicy,
    });
    this.table.addGlobalSecondaryIndex({
      indexName: 'due',
      partitionKey: { name: 'dueShard', type: AttributeType.STRING },
      sortKey: { name: 'dueAt', type: AttributeType.NUMBER },
      // The index lags, so its readers confirm on the table; more attributes would only add to the cost of writes.
      projectionType: ProjectionType.KEYS_ONLY,
    });
  }

  connect(user: BundledFunction, rights: (keyof typeof ACTIONS)[]): void {
    user.addEnvironment('GOSSAMER_TABLE', this.table.tableName);
    user.allow(
      rights.flatMap((right) => ACTIONS[right]),
      [this.table.tableArn],
    );
    if (rights.includes('read')) user.allow(['dynamodb:Query'], [`${this.table.tableArn}/index/due`]);
  }
}
