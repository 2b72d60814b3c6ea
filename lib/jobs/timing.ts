/** The waits that differ between a laptop, where waiting is free and a restart should be quick, and AWS. */
export interface Timing {
  /** How long a dead worker's lease holds its host up. A live one renews it at a third of this. */
  leaseMs: number;
  /** After this long a turn gives its place to whoever waits. */
  turnMs: number;
  /** A batch starts no request after this long. It bounds what a crash repeats. */
  batchMs: number;
  /** A longer wait parks the turn until the tick wakes it. */
  maxSleepMs: number;
  /** How long an unanswered message counts as under way. Each resend doubles it, up to `maxResendMs`. */
  resendMs: number;
  maxResendMs: number;
  /** How often a turn looks at what others may have changed: its crawl, its host, the page budget. */
  pollMs: number;
  /** How often a running crawl is checked for lost work. */
  auditMs: number;
}

export const EMBEDDED_TIMING: Timing = {
  leaseMs: 4_000,
  turnMs: 20_000,
  batchMs: 1_000,
  maxSleepMs: 3_000,
  resendMs: 3_000,
  maxResendMs: 30_000,
  pollMs: 500,
  auditMs: 3_000,
};

export const AWS_TIMING: Timing = {
  leaseMs: 45_000,
  turnMs: 120_000,
  batchMs: 30_000,
  maxSleepMs: 15_000,
  resendMs: 45_000,
  maxResendMs: 900_000,
  pollMs: 2_000,
  auditMs: 30_000,
};

export const resendWaitMs = (timing: Timing, resends: number): number =>
  Math.min(timing.maxResendMs, timing.resendMs * 2 ** resends);

export function earliest(...times: (number | undefined)[]): number | undefined {
  const known = times.filter((time) => time !== undefined);
  return known.length > 0 ? Math.min(...known) : undefined;
}
