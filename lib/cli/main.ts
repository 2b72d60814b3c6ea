import { CommanderError } from 'commander';
import { ApiError } from '../api/error.ts';
import { GossamerError, messageOf } from '../errors.ts';
import { enterTypedFolder } from './options/invocation.ts';
import { flush, ignoreStreamErrors, note, oneLine } from './output/terminal.ts';
import { runProgram } from './program.ts';

const EXIT_FAILED = 1;
const EXIT_BAD_USAGE = 2;
/** A name look-up cannot be cancelled, and would hold a stopped command up for as long as the resolver likes. */
const EXIT_GRACE_MS = 250;

/** Runs one command and ends the process. A command that neither fails nor succeeds sets `process.exitCode`. */
export async function main(args: string[]): Promise<void> {
  ignoreStreamErrors();
  process.on('uncaughtException', (error) => process.exit(report(error)));
  try {
    enterTypedFolder();
    await runProgram(args);
  } catch (error) {
    process.exitCode = report(error);
  }
  await flush();
  // Not at once: `process.exit` hangs for good if a compiler thread of V8's is waiting for this one to collect garbage.
  setTimeout(() => process.exit(), EXIT_GRACE_MS).unref();
}

function report(error: unknown): number {
  // Commander has said its piece by now.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_BAD_USAGE;
  // The reader has seen enough, as with `| head`.
  if (Object(error).code === 'EPIPE') return 0;

  const expected = error instanceof GossamerError || error instanceof ApiError;
  const hint = expected ? '' : ' (GOSSAMER_DEBUG=1 shows where)';
  note(`error: ${oneLine(messageOf(error))}${hint}`);
  if (process.env.GOSSAMER_DEBUG) console.error(error);
  return expected && error.code === 'invalid' ? EXIT_BAD_USAGE : EXIT_FAILED;
}
