/** A host's one budget. Every request to the host starts here, under its lease, and what it must remember is the lease's memo. */
import type { Runtime } from '../jobs/runtime.ts';
import type { Turn } from '../jobs/turn.ts';
import type { Tries } from '../store/host/tries.ts';
import type { WebClient, WebRequest } from '../web/http/messages.ts';
import { type Answer, MAX_WAIT_MS, nextTryAt, type Trouble, troubleOf } from './retries.ts';

export type PolitenessMemo = {
  lastRequestAt?: number;
  /** The delay that the last request was sent under. */
  gapMs?: number;
  /** The part of it that robots.txt asked for. */
  crawlDelayMs?: number;
  /** From `Retry-After` or a back-off. */
  notBefore?: number;
  restingFor?: 'retry_after' | 'back_off';
  /** Troubles in a row. */
  strikes?: number;
  struckAt?: number;
  /** Since when every request has met an outage or an overload. */
  failingSince?: number;
};

const MEMO_TIMES = ['lastRequestAt', 'notBefore', 'struckAt', 'failingSince'] as const;

/** A host is down after this long and this many strikes without one answer. */
const DOWN_AFTER_MS = 30 * 60_000;
const DOWN_AFTER_STRIKES = 10;
const FORGET_STRIKES_MS = 3_600_000;

const MIN_BACK_OFF_MS = 250;
const BACK_OFF = {
  overload: { firstMs: 1_000, maxMs: 60_000 },
  outage: { firstMs: MIN_BACK_OFF_MS, maxMs: 30_000 },
  error: { firstMs: MIN_BACK_OFF_MS, maxMs: 1_000 },
};

/** How long the whole host rests after its `strikes`-th trouble in a row. */
export function backOffMs(trouble: Trouble, strikes: number, delayMs: number): number {
  if (trouble.retryAfterMs !== undefined) return Math.max(trouble.retryAfterMs, MIN_BACK_OFF_MS);
  const { firstMs, maxMs } = BACK_OFF[trouble.kind];
  return Math.min(maxMs, Math.max(firstMs, 2 * delayMs) * 2 ** Math.max(0, strikes - 1));
}

export interface Limits {
  delayMs: number;
  concurrency: number;
}

/** The time in which one job may start requests before the next has its go. */
export interface TimeSlice {
  lengthMs: number;
  /** Other jobs wait for it to end. */
  isShared?: boolean;
  /** False once something has changed that the turn must look at. */
  isOpen(): Promise<boolean>;
  /** Set at the first request. */
  endsAt?: number;
  /** Whether a request was started in it. */
  started?: boolean;
  /** When the request that did not fit could have started. */
  resumeAt?: number;
}

export interface Politeness {
  setLimits(limits: Limits): void;
  /** Holds for the rest of the turn. */
  obeyCrawlDelay(delayMs: number): void;
  delayMs(): number;
  concurrency(): number;
  readyAt(): number;
  isDown(): boolean;
  /** Waits until the request may start, and starts it. Undefined where that is not within the slice. One caller at a time. */
  start(request: () => WebRequest, slice: TimeSlice, tries?: Tries): Promise<{ answer: Promise<Answer> } | undefined>;
}

/** Makes a host's budget for one turn: its delay, its concurrency, and its rests after trouble. */
export function createPoliteness({ clock, metrics, timing }: Runtime, web: WebClient, turn: Turn): Politeness {
  const memo: PolitenessMemo = turn.memo;
  const inFlight = new Set<Promise<unknown>>();
  let limits: Limits = { delayMs: 0, concurrency: 1 };
  let crawlDelayMs = 0;

  // The last holder may have sent a request at any moment of its lease.
  followClock();
  if (turn.tookOver) memo.lastRequestAt = clock.now();
  if (clock.now() - (memo.notBefore ?? 0) > FORGET_STRIKES_MS) forgetStrikes();

  function forgetStrikes(): void {
    memo.strikes = undefined;
    memo.failingSince = undefined;
  }

  const delayMs = (): number => Math.max(limits.delayMs, crawlDelayMs);

  /** Where the clock has gone back, moves the memo's times back with it, as if the last request had only just ended. */
  function followClock(): void {
    const aheadMs = Math.max(memo.lastRequestAt ?? 0, memo.struckAt ?? 0) - clock.now();
    if (aheadMs <= 0) return;
    for (const time of MEMO_TIMES) if (memo[time] !== undefined) memo[time] -= aheadMs;
  }

  function readyAt(): number {
    followClock();
    const gapMs = Math.max(memo.gapMs ?? 0, delayMs());
    // The clock counts whole milliseconds, so one more makes up for the part that it dropped.
    return Math.max(gapMs > 0 ? (memo.lastRequestAt ?? 0) + gapMs + 1 : 0, memo.notBefore ?? 0);
  }

  /** Has the host rest where an answer means trouble, and saves that at once, in case this worker dies. */
  async function backOffAfter(answer: Answer, startedAt: number, isRetry: boolean): Promise<void> {
    if (answer.kind === 'failure' && answer.reason === 'aborted') return;
    const now = clock.now();
    metrics.record('FetchTime', now - startedAt);
    if (answer.kind === 'response') metrics.record('BytesFetched', answer.body.length);
    const trouble = troubleOf(answer, now);
    // Requests that were in flight together tell of the same moment, so only the first to come back counts.
    const isNews = startedAt >= (memo.struckAt ?? 0);
    if (!trouble) {
      if (isNews) forgetStrikes();
      return;
    }
    // A URL that fails again says little about its host.
    const isHostsFault = !isRetry || trouble.kind === 'overload';
    if (isNews && isHostsFault) Object.assign(memo, { strikes: (memo.strikes ?? 0) + 1, struckAt: now });
    memo.failingSince = trouble.kind === 'error' ? undefined : (memo.failingSince ?? now);
    const restMs = backOffMs(trouble, isHostsFault ? (memo.strikes ?? 1) : 1, delayMs());
    if (now + restMs >= (memo.notBefore ?? 0)) {
      memo.notBefore = now + restMs + 1;
      memo.restingFor = trouble.retryAfterMs === undefined ? 'back_off' : 'retry_after';
    }
    metrics.record('BackOffs', 1);
    await turn.saveMemo();
  }

  async function waitForRoom(slice: TimeSlice, notBefore: number): Promise<boolean> {
    while ((await slice.isOpen()) && !turn.ending.aborted) {
      if (inFlight.size >= limits.concurrency) {
        await Promise.race(inFlight);
        continue;
      }
      const now = clock.now();
      const at = Math.max(readyAt(), notBefore, now);
      slice.endsAt ??= Math.min(at, now + timing.pollMs) + slice.lengthMs;
      if (at > slice.endsAt || at - now > timing.maxSleepMs) {
        slice.resumeAt = at;
        return false;
      }
      if (at === now) return true;
      await clock.sleep(Math.min(at - now, timing.pollMs), turn.ending);
    }
    return false;
  }

  async function start(request: () => WebRequest, slice: TimeSlice, tries?: Tries): ReturnType<Politeness['start']> {
    if (!(await waitForRoom(slice, nextTryAt(tries, clock.now())))) return undefined;
    turn.assertHeld();
    slice.started = true;
    const startedAt = clock.now();
    Object.assign(memo, { lastRequestAt: startedAt, gapMs: delayMs(), crawlDelayMs: crawlDelayMs || undefined });
    const sent = Promise.withResolvers<void>();
    const onSent = (): void => {
      memo.lastRequestAt = clock.now();
      sent.resolve();
    };
    // A process that stalls while it connects may wake to a ready connection before any timer tells it of its lease.
    const steering = { beforeSend: turn.assertHeld, onSent, signal: turn.abandoned };
    const answer = web.get({ ...request(), ...steering }).then(async (result) => {
      await backOffAfter(result, startedAt, tries !== undefined);
      return result;
    });
    const landed: Promise<unknown> = answer.catch(() => {}).then(() => inFlight.delete(landed));
    inFlight.add(landed);
    // Connecting takes time and a warm connection none, so the host would see a short gap if it were counted from here.
    if (delayMs() > 0) await Promise.race([sent.promise, landed]);
    return { answer };
  }

  return {
    start,
    delayMs,
    concurrency: () => limits.concurrency,
    readyAt,
    setLimits(next) {
      limits = next;
      // A job that has left, or has lowered its delay, holds the host up for a few more seconds at most.
      if (memo.gapMs) memo.gapMs = Math.min(memo.gapMs, Math.max(delayMs(), memo.crawlDelayMs ?? 0, timing.maxSleepMs));
    },
    obeyCrawlDelay(ms) {
      crawlDelayMs = Math.max(crawlDelayMs, Math.min(ms, MAX_WAIT_MS));
    },
    isDown: () =>
      (memo.strikes ?? 0) >= DOWN_AFTER_STRIKES && clock.now() - (memo.failingSince ?? Infinity) > DOWN_AFTER_MS,
  };
}
