// The main module of a function's process: it does what Lambda's runtime client does, over IPC.
// The process may read no other file of the project.
import { join } from 'node:path';
import { Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { pathToFileURL } from 'node:url';

export interface Invocation {
  event: unknown;
  requestId: string;
  functionArn: string;
  deadline: number;
}

/** The answer to an invocation, and first of all to being started. */
export type Outcome = { payload: string } | { error: string };

/** What a streaming handler wrote, in base64. */
export type Written = { chunk: string };

type Handler = (event: unknown, context: object) => Promise<unknown>;
type StreamingHandler = (event: unknown, output: Writable, context: object) => unknown;

const preludes = new WeakMap<Writable, string>();

function streamifyResponse(handler: StreamingHandler): Handler {
  return async (event, context) => {
    const output = new Writable({
      write(bytes: Buffer, _, done) {
        // As in Lambda's own runtime, the prelude is lost if nothing is ever written.
        const chunk = Buffer.concat([Buffer.from(preludes.get(output) ?? ''), bytes]).toString('base64');
        preludes.delete(output);
        process.send?.({ chunk } satisfies Written, done);
      },
    });
    await handler(event, output, context);
    await finished(output);
  };
}

function withPrelude(output: Writable, prelude: object): Writable {
  preludes.set(output, JSON.stringify(prelude) + '\0'.repeat(8));
  return output;
}

Object.assign(globalThis, { awslambda: { streamifyResponse, HttpResponseStream: { from: withPrelude } } });

const { env } = process;

async function loadHandler(): Promise<Handler> {
  const [file, name = ''] = (env._HANDLER ?? '').split('.');
  const module = await import(pathToFileURL(join(env.LAMBDA_TASK_ROOT ?? '', `${file}.mjs`)).href);
  if (typeof module[name] !== 'function') throw new Error(`${env._HANDLER} is not exported`);
  return module[name];
}

async function answer(work: () => Promise<unknown>): Promise<void> {
  let outcome: Outcome;
  try {
    outcome = { payload: JSON.stringify((await work()) ?? null) };
  } catch (error) {
    console.error(error);
    outcome = { error: error instanceof Error ? error.message : String(error) };
  }
  process.send?.(outcome);
}

// The rehearsal may have been killed with no chance to end its functions.
process.on('disconnect', () => process.exit());

await answer(async () => {
  const handler = await loadHandler();
  process.on('message', ({ event, requestId, functionArn, deadline }: Invocation) =>
    answer(() =>
      handler(event, {
        awsRequestId: requestId,
        invokedFunctionArn: functionArn,
        functionName: env.AWS_LAMBDA_FUNCTION_NAME,
        functionVersion: env.AWS_LAMBDA_FUNCTION_VERSION,
        memoryLimitInMB: env.AWS_LAMBDA_FUNCTION_MEMORY_SIZE,
        getRemainingTimeInMillis: () => deadline - Date.now(),
      }),
    ),
  );
});
