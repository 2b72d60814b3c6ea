import { CfnOutput, Stack } from 'aws-cdk-lib';
import type { Construct } from 'constructs';
import { Gossamer } from './gossamer.ts';
import type { GossamerProps } from './props.ts';

/** One Gossamer in a stack of its own. It names no account or region, so it goes wherever the CDK is pointed. */
export class GossamerStack extends Stack {
  constructor(scope: Construct, id: string, props: GossamerProps = {}) {
    super(scope, id, { description: 'Gossamer: a polite web crawler with search' });
    const { api } = new Gossamer(this, 'Gossamer', props);

    new CfnOutput(this, 'ApiUrl', { description: 'The value for GOSSAMER_API_URL', value: api.url });
    new CfnOutput(this, 'ApiKeyCommand', {
      description: 'Prints the value for GOSSAMER_API_KEY',
      value: `aws secretsmanager get-secret-value --region ${this.region} --secret-id ${api.key.secretArn} --query SecretString --output text`,
    });
  }
}
