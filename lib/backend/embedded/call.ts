import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { storageError } from './storage-error.ts';

/** How long synchronous calls may follow each other before timers and sockets get their turn. */
const MAX_BUSY_MS = 10;

let stretch: { startedAt: number; ended: Promise<void> } | undefined;

/**
 * Runs one port call on SQLite. Awaiting a synchronous call never leaves the microtask queue, so without the pause
 * here a loop of them would hold up lease renewals, responses and Ctrl-C for as long as it lasts.
 */
export async function call<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  stretch ??= {
    startedAt: performance.now(),
    ended: nextLoopTurn().then(() => {
      stretch = undefined;
    }),
  };
  const { startedAt, ended } = stretch;
  try {
    return await work();
  } catch (error) {
    throw storageError(error, path);
  } finally {
    if (performance.now() - startedAt > MAX_BUSY_MS) await ended;
  }
}
