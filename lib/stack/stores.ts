import type { Archive } from './archive.ts';
import type { Search } from './search.ts';
import type { State } from './state.ts';
import type { WorkQueue } from './work-queue.ts';

/**
 * What stands behind the backend's ports. Each tells a function where it is in the same call that grants the
 * function its rights, so that a function cannot have the one without the other.
 */
export interface Stores {
  state: State;
  archive: Archive;
  search: Search;
  turns: WorkQueue;
  documents: WorkQueue;
}
