import { Duration, Stack } from 'aws-cdk-lib';
import { EndpointType, LambdaRestApi } from 'aws-cdk-lib/aws-apigateway';
import { Secret } from 'aws-cdk-lib/aws-secretsmanager';
import { Construct } from 'constructs';
import { type OperatorSettings, operatorToEnv } from '../operator.ts';
import { BundledFunction } from './bundled-function.ts';
import type { Stores } from './stores.ts';

const STAGE = 'live';

export interface ApiProps extends Stores {
  operator: OperatorSettings;
}

/** The HTTP API. Its function checks the key, as `serve` does: API Gateway's own keys are for metering, not access. */
export class Api extends Construct {
  readonly function: BundledFunction;
  readonly gateway: LambdaRestApi;
  readonly key: Secret;
  /** With the stage, and no slash at the end. */
  readonly url: string;

  constructor(scope: Construct, id: string, props: ApiProps) {
    super(scope, id);
    this.key = new Secret(this, 'Key', {
      description: "The x-api-key of Gossamer's API",
      generateSecretString: { passwordLength: 40, excludePunctuation: true },
    });
    this.function = new BundledFunction(this, {
      name: 'api',
      description: 'Answers the HTTP API',
      memorySize: 1024,
      // API Gateway gives up after 29 s.
      timeout: Duration.seconds(28),
      environment: { ...operatorToEnv(props.operator), GOSSAMER_API_KEY_SECRET: this.key.secretArn },
    });
    this.function.allow(['secretsmanager:GetSecretValue'], [this.key.secretArn]);
    props.state.connect(this.function, ['read', 'put', 'update', 'delete']);
    props.archive.connect(this.function, ['get', 'put']);
    props.turns.connectMender(this.function);
    props.documents.connectMender(this.function);
    props.search.connect(this.function, 'read');

    const { region, urlSuffix, stackName } = Stack.of(this);
    this.gateway = new LambdaRestApi(this, 'Gateway', {
      restApiName: stackName,
      handler: this.function,
      integrationOptions: { allowTestInvoke: false },
      endpointTypes: [EndpointType.REGIONAL],
      // Only the first type in Accept is matched against these, so any narrower list would garble raw pages.
      binaryMediaTypes: ['*/*'],
      // That role is one for the whole region, and not this stack's to set.
      cloudWatchRole: false,
      deployOptions: { stageName: STAGE, throttlingRateLimit: 100, throttlingBurstLimit: 200 },
    });
    this.gateway.node.tryRemoveChild('Endpoint');
    const { restApiId, deploymentStage } = this.gateway;
    this.url = `https://${restApiId}.execute-api.${region}.${urlSuffix}/${deploymentStage.stageName}`;
  }
}
