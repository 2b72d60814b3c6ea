import type { Runtime } from '../jobs/runtime.ts';
import { emptySegments } from '../store/events.ts';
import { deleteLease } from '../store/leases.ts';
import { webhookSubject } from './sources.ts';

const EVENTS_A_STEP = 100;

/** One step of removing a deleted source's events. True when none is left. */
export async function forgetEvents({ backend }: Runtime, source: string): Promise<boolean> {
  if ((await emptySegments(backend.table, source, EVENTS_A_STEP)) === EVENTS_A_STEP) return false;
  await deleteLease(backend.table, webhookSubject(source));
  return true;
}
