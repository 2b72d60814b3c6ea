import type { Logger } from '@aws-lambda-powertools/logger';
import { messageOf } from '../../lib/errors.ts';
import { entryFields, redact } from '../../lib/jobs/log-entries.ts';
import type { Log } from '../../lib/jobs/runtime.ts';

const MAX_CAUSES = 3;

export function logTo(logger: Logger): Log {
  return {
    info: (message, fields) => logger.info(redact(message), entryFields(fields)),
    warn: (message, fields) => logger.warn(redact(message), entryFields(fields)),
    error: (message, error, fields) =>
      logger.error(redact(message), { ...entryFields(fields), error: describe(error, MAX_CAUSES) }),
  };
}

/** Powertools would print every property, and a client's error holds its request, with the signed headers. */
function describe(error: unknown, causes: number): object {
  const message = redact(messageOf(error));
  if (!(error instanceof Error)) return { message };
  const cause = error.cause !== undefined && causes > 0 ? describe(error.cause, causes - 1) : undefined;
  return { name: error.name, message, stack: redact(error.stack ?? ''), cause };
}
