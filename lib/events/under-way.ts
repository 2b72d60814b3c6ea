import type { Runtime } from '../jobs/runtime.ts';
import { readLease } from '../store/leases.ts';
import { LOG_SUBJECT, webhookSubject } from './sources.ts';

/** Whether an event of the source may be about to be logged or sent. One that waits long for a retry is not. */
export async function areEventsUnderWay({ backend }: Runtime, source: string): Promise<boolean> {
  // In the order in which each wakes the next, so that work which moves on meanwhile is still seen.
  for (const subject of [source, LOG_SUBJECT, webhookSubject(source)]) {
    const state = (await readLease(backend.table, subject))?.state;
    if (state === 'signalled' || state === 'held') return true;
  }
  return false;
}
