import { raiseWake } from '../store/leases.ts';
import type { Runtime } from './runtime.ts';

const WAKES_AT_ONCE = 20;

export function sendTurns({ backend }: Runtime, subjects: string[]): Promise<void> {
  return backend.turns.send(subjects.map((subject) => ({ body: subject, group: subject })));
}

/** Makes sure that each subject gets a turn that starts, or looks again, after this call began. */
export async function wake(runtime: Runtime, subjects: string[]): Promise<void> {
  for (let i = 0; i < subjects.length; i += WAKES_AT_ONCE) {
    const some = subjects.slice(i, i + WAKES_AT_ONCE);
    const resendAt = runtime.clock.now() + runtime.timing.resendMs;
    const asleep = await Promise.all(some.map((subject) => raiseWake(runtime.backend.table, subject, resendAt)));
    await sendTurns(
      runtime,
      some.filter((_, j) => asleep[j]),
    );
  }
}

/** For work that has a reminder on record. A failure only makes it late, and must not tell the caller that nothing was done. */
export async function wakeSoon(runtime: Runtime, subject: string): Promise<void> {
  await wake(runtime, [subject]).catch((error: unknown) =>
    runtime.log.error('A job waits for the tick', error, { subject }),
  );
}
