import { Duration } from 'aws-cdk-lib';
import { LambdaIntegration, ResponseTransferMode } from 'aws-cdk-lib/aws-apigateway';
import { Construct } from 'constructs';
import { operatorToEnv } from '../operator.ts';
import type { Api } from './api.ts';
import { BundledFunction } from './bundled-function.ts';
import type { Settings } from './settings.ts';
import type { Stores } from './stores.ts';

/** A stream ends by itself after a minute. The rest is room for a slow last read. */
const TIMEOUT = Duration.seconds(90);

/** The API's one streamed route: a crawl's events. */
export class Progress extends Construct {
  readonly function: BundledFunction;

  constructor(scope: Construct, id: string, stores: Stores, settings: Settings, api: Api) {
    super(scope, id);
    this.function = new BundledFunction(this, settings, {
      name: 'progress',
      description: "Streams a crawl's progress",
      // It mostly sleeps, and is billed for that by its size.
      memorySize: 512,
      timeout: TIMEOUT,
      environment: { ...operatorToEnv(settings.operator), GOSSAMER_API_KEY_SECRET: api.key.secretArn },
    });
    this.function.allow(['secretsmanager:GetSecretValue'], [api.key.secretArn]);
    stores.state.connect(this.function, ['read']);
    stores.archive.connect(this.function, ['get']);

    const streamed = new LambdaIntegration(this.function, {
      allowTestInvoke: false,
      responseTransferMode: ResponseTransferMode.STREAM,
      timeout: TIMEOUT.plus(Duration.seconds(5)),
    });
    api.crawlResource.addResource('events').addMethod('ANY', streamed);
  }
}
