import { hash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { ApiError } from './error.ts';

export function requireKey(apiKey: () => Promise<string>): MiddlewareHandler {
  return async ({ req }, next) => {
    const given = req.header('x-api-key');
    if (!given) throw new ApiError(401, 'unauthorized', 'Send the API key in the header x-api-key');
    // Digests are of one length, so the comparison gives away neither the key's characters nor its length.
    if (!timingSafeEqual(digest(given), digest(await apiKey()))) {
      throw new ApiError(401, 'unauthorized', 'The key in x-api-key is not a key of this API');
    }
    await next();
  };
}

function digest(key: string): Buffer {
  return hash('sha256', key, 'buffer');
}
