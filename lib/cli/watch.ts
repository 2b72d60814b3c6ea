/** Waiting for a job to end: asking after it, and in a data folder also doing it. */
import { addAbortListener } from 'node:events';
import { mayPass } from '../api/transport.ts';
import { systemClock } from '../jobs/runtime.ts';
import type { Folder } from './folder.ts';
import { watchedLog } from './log.ts';
import type { Session } from './session.ts';
import { clearStatus } from './terminal.ts';

const FOLDER_POLL_MS = 100;
const API_POLL_MS = 1_000;
/** Counting a crawl of many hosts takes a while. Waiting this many times as long keeps it from slowing the crawl. */
const REST_PER_POLL = 10;
const MAX_POLL_MS = 5_000;
/** How long an API may be away, as for a restart, before the command gives up on it. */
const MAX_OUTAGE_MS = 30_000;

export interface Job<T> {
  first: T;
  read(): Promise<T>;
  isBusy(state: T): boolean;
  show(state: T): void;
  /** If not, the workers leave the folder's unfinished crawls as they are. */
  fetching: boolean;
}

/** Gives the job's state when it has ended, or when `stop` fires. */
export async function watchJob<T>({ folder }: Session, job: Job<T>, stop: AbortSignal): Promise<T> {
  if (!job.isBusy(job.first)) return job.first;
  return folder ? workOn(folder, job, stop) : poll(job, API_POLL_MS, stop);
}

async function workOn<T>(folder: Folder, job: Job<T>, stop: AbortSignal): Promise<T> {
  const { runWorkers } = await import('../crawl/workers.ts');
  const ended = new AbortController();
  const signal = AbortSignal.any([stop, ended.signal]);
  let failure: unknown;
  const fail = (error: unknown): void => {
    failure ??= error;
    ended.abort();
  };
  const runtime = { ...folder.runtime, log: watchedLog(fail) };
  const working = runWorkers(runtime, { operator: folder.operator, signal, fetching: job.fetching }).catch(fail);
  await poll(job, FOLDER_POLL_MS, signal).catch(fail);
  ended.abort();
  await working;
  if (failure) throw failure;
  // The workers commit what they hold as they stop.
  return job.read();
}

async function poll<T>(job: Job<T>, pollMs: number, signal: AbortSignal): Promise<T> {
  let state = job.first;
  let answeredAtMs = performance.now();
  let tookMs = 0;
  while (job.isBusy(state)) {
    job.show(state);
    await systemClock.sleep(Math.min(MAX_POLL_MS, Math.max(pollMs, tookMs * REST_PER_POLL)), signal);
    if (signal.aborted) break;
    const askedAtMs = performance.now();
    try {
      state = (await unlessStopped(job.read(), signal)) ?? state;
      answeredAtMs = performance.now();
      tookMs = answeredAtMs - askedAtMs;
    } catch (error) {
      if (!mayPass(error) || performance.now() - answeredAtMs > MAX_OUTAGE_MS) throw error;
    }
  }
  clearStatus();
  return state;
}

/** Ctrl-C must not wait for an API that is not answering. */
function unlessStopped<T>(answer: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => resolve(undefined));
    answer.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}
