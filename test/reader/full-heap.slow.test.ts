import { expect, it, onTestFinished, vi } from 'vitest';
import { HEAVY, reading } from './in-thread.ts';

// How far a collection overshoots depends on where the limit falls, so each of a range is tried. A failure aborts the process.
const LIMITS_MB = Array.from({ length: 32 }, (_, step) => 38 + step);

it.each(LIMITS_MB)('outlives a thread that fills its %i MB while nothing watches it', async (heapMb) => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  expect(await reading({ heapMb })(HEAVY)).toEqual({
    kind: 'refused',
    reason: 'unreadable',
    message: `Reading the page took more than ${heapMb} MB of memory.`,
  });
});
