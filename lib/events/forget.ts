import type { Runtime } from '../jobs/runtime.ts';
import { emptySegments } from '../store/events.ts';

const EVENTS_A_STEP = 100;

/** One step of removing a deleted source's events. True when none is left. */
export async function forgetEvents({ backend }: Runtime, source: string): Promise<boolean> {
  return (await emptySegments(backend.table, source, EVENTS_A_STEP)) < EVENTS_A_STEP;
}
