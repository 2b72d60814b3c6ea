import type { Logger } from '@aws-lambda-powertools/logger';
import type { Log } from '../../lib/jobs/runtime.ts';

export function logTo(logger: Logger): Log {
  return {
    info: (message, fields) => logger.info(message, { ...fields }),
    warn: (message, fields) => logger.warn(message, { ...fields }),
    error: (message, error, fields) => logger.error(message, { ...fields, error }),
  };
}
