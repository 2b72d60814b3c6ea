import type { Runtime } from '../jobs/runtime.ts';
import type { Turn } from '../jobs/turn.ts';
import { loadRows } from './load.ts';

/** Lets rows gather for a while, so that files are few. It sleeps meanwhile: parked, it would wait for the minute tick. */
export async function takeWarehouseTurn(runtime: Runtime, turn: Turn): Promise<number | undefined> {
  const { clock, timing } = runtime;
  const gatherMs = timing.maxSleepMs;
  while (!turn.ending.aborted) {
    await turn.listen();
    const outcome = await loadRows(runtime, clock.now() - gatherMs);
    if (outcome === 'empty') return undefined;
    if (outcome === 'loaded') continue;
    await clock.sleep(Math.min(gatherMs, outcome.since + gatherMs - clock.now()), turn.ending);
    // Also when the turn is ending: its process may be the last.
    await loadRows(runtime, outcome.since);
  }
  return clock.now();
}
