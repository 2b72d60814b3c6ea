/** A held lease, as the work done under it sees it. */
import { type HeldLease, type Memo, readLease, updateHeldLease } from '../store/job/leases.ts';
import type { Runtime } from './runtime.ts';

export class LeaseLost extends Error {
  constructor(subject: string) {
    super(`The lease on ${subject} has passed to another worker`);
  }
}

export interface Turn {
  subject: string;
  fence: number;
  /** The last holder did not give the lease up, and so may not have saved its memo. */
  tookOver: boolean;
  /** A host's turn that came by the express queue. */
  isExpress: boolean;
  /** Saved when the turn ends, and by `saveMemo`. */
  memo: Memo;
  /** Fires when the turn should start nothing more, commit what it has and return. */
  ending: AbortSignal;
  /** Fires when requests in flight must be dropped: the lease is about to lapse, or the process to exit. */
  abandoned: AbortSignal;
  /** Throws `LeaseLost` unless the lease has time left. A stalled process finds out here before any timer tells it. */
  assertHeld(): void;
  saveMemo(): Promise<void>;
  /** Keeps the turn's time from running out before this settles, unless it has run out already. */
  prolong(until: Promise<unknown>): void;
  /** Call before looking for work: the turn may go idle only if nobody woke it since. */
  listen(): Promise<void>;
  /** Whether somebody has brought work since `listen`. */
  woken(): Promise<boolean>;
}

/**
 * Resolves to when the subject next has work: undefined lets it go idle until it is woken, a time that has come asks
 * for another turn at once, and a later one parks it until then. A throw parks it for a short while.
 */
export type TurnHandler = (turn: Turn) => Promise<number | undefined>;

/** What a step of a turn leads to: `again` is another step at once, and the rest is what a `TurnHandler` resolves to. */
export type NextStep = 'again' | number | undefined;

/**
 * Repeats a job's step until it has to wait or the turn ends, which asks for another turn at once. It listens before
 * each step, so a step that reads its state afresh misses no wake.
 */
export async function runSteps(
  { clock }: Runtime,
  turn: Turn,
  step: () => Promise<NextStep>,
): Promise<number | undefined> {
  while (!turn.ending.aborted) {
    await turn.listen();
    const next = await step();
    if (next !== 'again') return next;
  }
  return clock.now();
}

export interface Shutdown {
  /** Start nothing more. */
  stop: AbortSignal;
  /** Drop what is in flight. */
  abandon: AbortSignal;
}

/** Keeps `lease` alive, and its wake number and memo current, until `close`. */
export function openTurn(
  runtime: Runtime,
  lease: HeldLease,
  options: { tookOver: boolean; leaseUntil: number; shutdown: Shutdown },
): Turn & { close(): Promise<void> } {
  const { clock, timing, log } = runtime;
  const { table } = runtime.backend;
  const [ending, abandoned, closed] = [new AbortController(), new AbortController(), new AbortController()];
  // Clocks differ between machines, so a holder gives up a little before others may take over.
  const marginMs = timing.leaseMs / 10;
  let heldUntil = options.leaseUntil - marginMs;
  let lost = false;
  const startedAt = clock.now();
  const endsAt = startedAt + timing.turnMs;
  let prolongations = 0;

  function lose(): void {
    lost = true;
    ending.abort();
    abandoned.abort();
  }

  function assertHeld(): void {
    if (clock.now() >= heldUntil) lose();
    if (lost) throw new LeaseLost(lease.subject);
  }

  async function renew(): Promise<void> {
    // The first comes early, so that an onlooker soon sees the turn's pace.
    for (let waitMs = Math.min(timing.pollMs, timing.leaseMs / 3); ; waitMs = timing.leaseMs / 3) {
      await clock.sleep(waitMs, closed.signal);
      if (closed.signal.aborted || lost) return;
      const leaseUntil = clock.now() + timing.leaseMs;
      try {
        if (await updateHeldLease(table, lease, { leaseUntil, glimpse: lease.memo })) heldUntil = leaseUntil - marginMs;
        else lose();
      } catch (error) {
        log.error('A lease could not be renewed', error, { subject: lease.subject, lease: lease.fence });
      }
    }
  }

  // Apart from `renew`, which may hang in a call to the table.
  async function watch(): Promise<void> {
    while (!closed.signal.aborted && !lost) {
      const now = clock.now();
      // After the clock has gone back, no time that the turn holds in memory is of use.
      if (now < startedAt || (now >= endsAt && prolongations === 0)) ending.abort();
      if (now >= heldUntil) return lose();
      const endingIn = now < endsAt ? endsAt - now : timing.pollMs;
      await clock.sleep(Math.min(heldUntil - now, endingIn, timing.leaseMs), closed.signal);
    }
  }

  async function currentWake(): Promise<number> {
    const now = await readLease(table, lease.subject);
    if (now?.fence !== lease.fence) lose();
    assertHeld();
    return now?.wake ?? 0;
  }

  const { stop, abandon } = options.shutdown;
  for (const [from, to] of [
    [stop, ending],
    [abandon, abandoned],
  ] as const) {
    if (from.aborted) to.abort();
    // Not by the `signal` option: Node holds that weakly, and after a collection the listener would stay for good.
    const relay = (): void => to.abort();
    from.addEventListener('abort', relay);
    closed.signal.addEventListener('abort', () => from.removeEventListener('abort', relay));
  }
  const keepers = Promise.all([renew(), watch()]);
  lease.memo ??= {};
  const { memo } = lease;

  return {
    subject: lease.subject,
    fence: lease.fence,
    tookOver: options.tookOver,
    isExpress: lease.express !== undefined,
    memo,
    ending: ending.signal,
    abandoned: abandoned.signal,
    assertHeld,
    async saveMemo() {
      if (!(await updateHeldLease(table, lease, { memo, glimpse: undefined }))) lose();
    },
    prolong(until) {
      if (clock.now() >= endsAt) return;
      prolongations++;
      void Promise.allSettled([until]).then(() => prolongations--);
    },
    async listen() {
      lease.wake = await currentWake();
    },
    woken: async () => (await currentWake()) !== lease.wake,
    async close() {
      closed.abort();
      abandoned.abort();
      await keepers;
    },
  };
}
