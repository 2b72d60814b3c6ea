import { randomBytes } from 'node:crypto';
import type { Backend } from '../backend/backend.ts';
import { type Metrics, NO_METRICS } from '../metrics.ts';
import type { Timing } from './timing.ts';

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Resolves early, and does not throw, when the signal fires. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
}

export type LogFields = Record<string, string | number | boolean | null | undefined>;

export interface Log {
  info(message: string, fields?: LogFields): void;
  warn(message: string, fields?: LogFields): void;
  /** Work failed and will be tried again. */
  error(message: string, error: unknown, fields?: LogFields): void;
}

/** All that the crawl logic touches of the world but the web. The simulation replaces every part. */
export interface Runtime {
  backend: Backend;
  timing: Timing;
  log: Log;
  metrics: Metrics;
  clock: Clock;
  /** 16 hex digits, never the same twice. */
  token(): string;
}

/** Node's own makes an error of each early end, which takes longer than the rest of a wait. */
function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const timer = setTimeout(wake, Math.max(0, ms));
    signal?.addEventListener('abort', wake);
    function wake(): void {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    }
  });
}

export const systemClock: Clock = { now: () => Date.now(), sleep };

export function createRuntime(parts: Pick<Runtime, 'backend' | 'timing' | 'log'> & { metrics?: Metrics }): Runtime {
  return {
    ...parts,
    metrics: parts.metrics ?? NO_METRICS,
    clock: systemClock,
    token: () => randomBytes(8).toString('hex'),
  };
}
