import { Construct } from 'constructs';
import { Api } from './api.ts';
import { Archive } from './archive.ts';
import { deploymentOf, NAMESPACE } from './deployment.ts';
import { FETCHER_TIMEOUT, Fetcher } from './fetcher.ts';
import { INDEXER_TIMEOUT, Indexer } from './indexer.ts';
import { type GossamerProps, settle } from './props.ts';
import { Scheduler } from './scheduler.ts';
import { Search } from './search.ts';
import { State } from './state.ts';
import type { Stores } from './stores.ts';
import { WorkQueue } from './work-queue.ts';

/** The whole crawler: its stores, the functions that work on them, and the API. */
export class Gossamer extends Construct {
  readonly stores: Stores;
  readonly fetcher: Fetcher;
  readonly indexer: Indexer;
  readonly scheduler: Scheduler;
  readonly api: Api;

  constructor(scope: Construct, id: string, props: GossamerProps = {}) {
    super(scope, id);
    const { fetcherConcurrency, operator, searchIndex } = settle(props);

    this.stores = {
      state: new State(this, 'State'),
      archive: new Archive(this, 'Archive'),
      search: new Search(this, 'Search', { index: searchIndex }),
      turns: new WorkQueue(this, 'Turns', {
        name: 'TURNS',
        grouped: true,
        consumerTimeout: FETCHER_TIMEOUT,
      }),
      documents: new WorkQueue(this, 'Documents', {
        name: 'DOCUMENTS',
        grouped: false,
        consumerTimeout: INDEXER_TIMEOUT,
      }),
    };
    this.fetcher = new Fetcher(this, 'Fetcher', { ...this.stores, operator, concurrency: fetcherConcurrency });
    this.indexer = new Indexer(this, 'Indexer', this.stores);
    this.scheduler = new Scheduler(this, 'Scheduler', this.stores);
    this.api = new Api(this, 'Api', { ...this.stores, operator });

    const deployment = deploymentOf(this);
    for (const part of [this.fetcher, this.indexer, this.scheduler, this.api]) {
      part.function.addEnvironment('POWERTOOLS_METRICS_NAMESPACE', NAMESPACE);
      part.function.addEnvironment('GOSSAMER_DEPLOYMENT', deployment);
    }
  }
}
