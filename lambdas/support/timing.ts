import { AWS_TIMING, type Timing } from '../../lib/jobs/timing.ts';

/** Only the rehearsal sets it, so that a test need not sit out a real lease. The stack never does. */
const SCALE = Number(process.env.GOSSAMER_TIME_SCALE) || 1;

export function scaled(durationMs: number): number {
  return Math.round(durationMs * SCALE);
}

export const timing: Timing = { ...AWS_TIMING };
for (const name of Object.keys(timing) as (keyof Timing)[]) timing[name] = scaled(timing[name]);
