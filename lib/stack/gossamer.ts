import { Construct } from 'constructs';
import { Api } from './api.ts';
import { Archive } from './archive.ts';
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
        variable: 'GOSSAMER_TURNS_QUEUE_URL',
        grouped: true,
        consumerTimeout: FETCHER_TIMEOUT,
      }),
      documents: new WorkQueue(this, 'Documents', {
        variable: 'GOSSAMER_DOCUMENTS_QUEUE_URL',
        grouped: false,
        consumerTimeout: INDEXER_TIMEOUT,
      }),
    };
    this.fetcher = new Fetcher(this, 'Fetcher', { ...this.stores, operator, concurrency: fetcherConcurrency });
    this.indexer = new Indexer(this, 'Indexer', this.stores);
    this.scheduler = new Scheduler(this, 'Scheduler', this.stores);
    this.api = new Api(this, 'Api', { ...this.stores, operator });
  }
}
