import { getEventListeners } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { systemClock } from '../../lib/jobs/runtime.ts';
import { AWS_TIMING } from '../../lib/jobs/timing.ts';
import { openTurn } from '../../lib/jobs/turn.ts';

it("leaves no listener on its worker's signals, though garbage is collected while it is open", async () => {
  const runtime = { clock: systemClock, timing: AWS_TIMING, backend: {} };
  const shutdown = { stop: new AbortController().signal, abandon: new AbortController().signal };
  const options = { tookOver: false, leaseUntil: Date.now() + AWS_TIMING.leaseMs, shutdown };
  const turns = ['a', 'b', 'c'].map((subject) => openTurn(runtime, { subject, fence: 1 }, options));
  const listeners = () => Object.values(shutdown).flatMap((signal) => getEventListeners(signal, 'abort'));
  expect(listeners()).toHaveLength(6);

  await setImmediate();
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  setFlagsFromString('--no-expose-gc');
  await Promise.all(turns.map((turn) => turn.close()));
  expect(listeners()).toEqual([]);
});
