import { Duration } from 'aws-cdk-lib';
import { RecursiveLoop } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import { type OperatorSettings, operatorToEnv } from '../operator.ts';
import { BundledFunction } from './bundled-function.ts';
import type { Stores } from './stores.ts';

export const FETCHER_TIMEOUT = Duration.seconds(180);

export interface FetcherProps extends Omit<Stores, 'search'> {
  operator: OperatorSettings;
  concurrency: number;
}

/** Takes the turns of hosts and jobs. */
export class Fetcher extends Construct {
  readonly function: BundledFunction;

  constructor(scope: Construct, id: string, props: FetcherProps) {
    super(scope, id);
    this.function = new BundledFunction(this, {
      name: 'fetcher',
      description: 'Fetches, reads and archives pages, up to ten hosts at a time',
      memorySize: 1024,
      timeout: FETCHER_TIMEOUT,
      workers: { 'read-worker': 'lib/crawl/reading/read-worker.ts' },
      environment: operatorToEnv(props.operator),
      // A host with work left sends itself a new turn. Lambda would take that for a runaway and stop it after 16.
      recursiveLoop: RecursiveLoop.ALLOW,
    });
    props.turns.feed(this.function, props.concurrency);
    props.turns.connectSender(this.function);
    props.documents.connectSender(this.function);
    props.state.connect(this.function, ['read', 'put', 'update', 'delete', 'writeMany']);
    props.archive.connect(this.function, ['get', 'put']);
  }
}
