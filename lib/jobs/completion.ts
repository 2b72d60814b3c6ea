import { hasOpenMarker } from '../store/markers.ts';
import type { Runtime } from './runtime.ts';
import { parseSubject } from './subjects.ts';
import { wake } from './wake.ts';

/** Call after closing one of a job's markers: whoever closes the last has it completed now, and not at its next audit. */
export async function wakeIfQuiet(runtime: Runtime, subject: string): Promise<void> {
  if (!(await hasOpenMarker(runtime.backend.table, parseSubject(subject).name))) await wake(runtime, [subject]);
}
