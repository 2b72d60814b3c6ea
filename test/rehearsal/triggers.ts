import { messageOf } from '../../lib/errors.ts';
import { systemClock } from '../../lib/jobs/runtime.ts';

const PAUSE_AFTER_FAILURE_MS = 1_000;

/** Something that invokes a function over and over: a poller, or a schedule. */
export interface Trigger {
  /** Its resource's logical id. */
  id: string;
  fire(signal: AbortSignal): Promise<void>;
}

/** Fires until the signal says stop. A failure is logged and outlived, as it is on AWS. */
export async function keepFiring(trigger: Trigger, signal: AbortSignal, onLog: (line: string) => void): Promise<void> {
  while (!signal.aborted) {
    try {
      await trigger.fire(signal);
    } catch (error) {
      if (!signal.aborted) onLog(`${trigger.id}: ${messageOf(error)}`);
      await systemClock.sleep(PAUSE_AFTER_FAILURE_MS, signal);
    }
  }
}
