import { CfnOutput, Stack } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { propsFromContext, stageFromContext } from './context.ts';
import { Gossamer } from './gossamer.ts';

/**
 * One stage of Gossamer in a stack of its own, set up by context. It names no account or region, so it goes wherever
 * the CDK is pointed.
 */
export class GossamerStack extends Stack {
  constructor(scope: Construct, id: string) {
    super(scope, id, {
      stackName: `${id}-${stageFromContext(scope)}`,
      description: 'Gossamer: a polite web crawler with search',
    });
    const { api, dashboard, alarms, warehouse } = new Gossamer(this, 'Gossamer', propsFromContext(this));

    new CfnOutput(this, 'ApiUrl', { description: 'The value for GOSSAMER_API_URL', value: api.url });
    new CfnOutput(this, 'ApiKeyCommand', {
      description: 'Prints the value for GOSSAMER_API_KEY',
      value: api.keyCommand,
    });
    new CfnOutput(this, 'DashboardUrl', { description: 'The CloudWatch dashboard', value: dashboard.url });
    new CfnOutput(this, 'AlarmTopicArn', { description: 'The topic that alarms go to', value: alarms.topic.topicArn });
    new CfnOutput(this, 'WarehouseUrl', { description: "The folder of the warehouse's files", value: warehouse.url });
    new CfnOutput(this, 'WarehouseDatabase', { description: 'Its Glue database', value: warehouse.databaseName });
    new CfnOutput(this, 'WarehouseWorkGroup', { description: 'Its Athena workgroup', value: warehouse.workGroupName });
  }
}
