/** Virtual time, and processes that can be killed or stalled at any point where they wait. */
import { setImmediate } from 'node:timers/promises';
import type { Clock } from '../../lib/jobs/runtime.ts';

export function createTime() {
  let now = Date.UTC(2030, 0, 1);
  // Latest first, so that the next event is popped off the end.
  const events: { at: number; run: () => void }[] = [];
  const held = new Set<Promise<unknown>>();

  function after(ms: number, run: () => void) {
    const at = now + Math.max(0, Math.ceil(ms));
    let [low, high] = [0, events.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (Number(events[middle]?.at) > at) low = middle + 1;
      else high = middle;
    }
    events.splice(low, 0, { at, run });
  }

  /** Stops the clock for work that may take real time, such as loading a module. */
  function hold<T>(work: Promise<T>) {
    const over: Promise<unknown> = Promise.allSettled([work]).then(() => held.delete(over));
    held.add(over);
    return work;
  }

  async function settle() {
    await setImmediate();
    while (held.size > 0) {
      await Promise.all(held);
      await setImmediate();
    }
  }

  async function runUntil(done: () => boolean) {
    await settle();
    while (!done() && events.length > 0) {
      now = events.at(-1)?.at ?? now;
      while (events.at(-1)?.at === now) events.pop()?.run();
      await settle();
    }
  }

  /** Passes time in which nothing happens, as for a machine that is asleep. */
  function skip(ms: number) {
    now += ms;
    for (const event of events) event.at += ms;
  }

  return { now: () => now, after, hold, runUntil, skip };
}

export type Time = ReturnType<typeof createTime>;

export function createProcess(time: Time, onDeath: () => void) {
  const death = new AbortController();
  let stalledUntil = 0;

  function resume(run: () => void) {
    if (death.signal.aborted) return;
    if (time.now() < stalledUntil) time.after(stalledUntil - time.now(), () => resume(run));
    else run();
  }

  const clock: Clock = {
    now: time.now,
    sleep: (ms, signal) =>
      new Promise((resolve) => {
        const wake = () => {
          signal?.removeEventListener('abort', wake);
          resume(resolve);
        };
        if (signal?.aborted) return wake();
        signal?.addEventListener('abort', wake);
        time.after(ms, wake);
      }),
  };

  return {
    clock,
    dead: death.signal,
    /** When something went wrong for it. */
    mishaps: [] as number[],
    /** From when until when it stood still. */
    stalls: [] as [number, number][],
    kill() {
      if (death.signal.aborted) return;
      this.mishaps.push(time.now());
      death.abort();
      onDeath();
    },
    stall(ms: number) {
      stalledUntil = Math.max(stalledUntil, time.now() + ms);
      this.stalls.push([time.now(), stalledUntil]);
    },
  };
}

export type Process = ReturnType<typeof createProcess>;
