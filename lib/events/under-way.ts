import type { Table } from '../backend/table.ts';
import type { Runtime } from '../jobs/runtime.ts';
import { readLease } from '../store/leases.ts';
import { LOG_SUBJECT, webhookSubject } from './sources.ts';

const MAX_WAIT_MS = 5_000;
const POLL_MS = 20;

/** In the order in which each subject wakes the next, so that work which moves on meanwhile is still seen. */
async function isUnderWay(table: Table, source: string): Promise<boolean> {
  for (const subject of [source, LOG_SUBJECT, webhookSubject(source)]) {
    const state = (await readLease(table, subject))?.state;
    if (state === 'signalled' || state === 'held') return true;
  }
  return false;
}

/** For a process that is about to stop its workers: gives the source's last events a little time to go out. */
export async function waitForEvents({ backend, clock }: Runtime, source: string, signal: AbortSignal): Promise<void> {
  const until = clock.now() + MAX_WAIT_MS;
  while (!signal.aborted && clock.now() < until && (await isUnderWay(backend.table, source)))
    await clock.sleep(POLL_MS, signal);
}
