import type { Blobs } from './blobs.ts';
import type { Queue } from './queue.ts';
import type { SearchIndex } from './search-index.ts';
import type { Table } from './table.ts';

/** Everything that Gossamer stores or sends. */
export interface Backend {
  table: Table;
  /** Says that a host or a job has work. FIFO, grouped by that host or job. */
  turns: Queue;
  /** Says that a batch waits to be indexed. Not grouped. */
  documents: Queue;
  blobs: Blobs;
  index: SearchIndex;
  close(): Promise<void>;
}
