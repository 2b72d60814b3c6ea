/** Waiting for a job to end: asking after it, and in a data folder also doing it. */

import { setFlagsFromString } from 'node:v8';
import { createPatience } from '../../api/client/patience.ts';
import { restAfterReadMs } from '../../api/limits.ts';
import { requireRoom } from '../../backend/embedded/sqlite/storage-error.ts';
import { waitForEvents } from '../../events/sources.ts';
import { systemClock } from '../../jobs/runtime.ts';
import { parseSubject } from '../../jobs/subjects.ts';
import { watchedLog } from '../output/log.ts';
import { clearStatus } from '../output/terminal.ts';
import type { Folder } from './data-folder.ts';
import type { Session } from './session.ts';

const FOLDER_POLL_MS = 250;
const API_POLL_MS = 1_000;

export interface Job<T> {
  first: T;
  read(): Promise<T>;
  /** Where an API tells of the job by itself. */
  news?(stop: AbortSignal): AsyncIterable<T>;
  isBusy(state: T): boolean;
  show(state: T): void;
  /** If not, the workers leave the folder's unfinished crawls as they are. */
  fetching: boolean;
  /** The job's subject, if it has events: in a folder, the workers stay a moment to send the last. */
  source?: string | string[];
}

/** Gives the job's state when it has ended, or when `stop` fires. */
export async function watchJob<T>({ folder, reader }: Session, job: Job<T>, stop: AbortSignal): Promise<T> {
  if (!job.isBusy(job.first)) return job.first;
  if (folder) return workOn(folder, reader, job, stop);
  return job.news ? listen(job, job.news(stop)) : poll(job, API_POLL_MS, stop);
}

/**
 * Tunes V8 for a crawl that may last only seconds: much of its code is only warm, and would not earn back the best compiler,
 * and its small heaps would be collected every second. Call it once the modules are loaded, since cached code is refused under
 * other flags. Only thresholds may change: switching a feature under a running thread can crash the process.
 */
function tuneForShortRun(): void {
  setFlagsFromString('--invocation-count-for-turbofan=30000');
  setFlagsFromString('--invocation-count-for-maglev=150');
  setFlagsFromString('--heap-growing-percent=200');
}

async function workOn<T>(folder: Folder, reader: Session['reader'], job: Job<T>, stop: AbortSignal): Promise<T> {
  if (job.fetching) requireRoom(folder.path);
  const { runWorkers } = await import('../../worker/local.ts');
  if (job.fetching) tuneForShortRun();
  const ended = new AbortController();
  const signal = AbortSignal.any([stop, ended.signal]);
  let failure: unknown;
  const fail = (error: unknown): void => {
    failure ??= error;
    ended.abort();
  };
  const runtime = { ...folder.runtime, log: watchedLog(fail) };
  // A job ends in a turn of its own, so the end of one is the time to look.
  let news = new AbortController();
  function afterTurn(subject: string): void {
    if (parseSubject(subject).kind !== 'host') news.abort();
  }
  function nextNews(): AbortSignal {
    news = new AbortController();
    return AbortSignal.any([signal, news.signal]);
  }
  const options = { operator: folder.operator, reader, signal, fetching: job.fetching, afterTurn };
  const working = runWorkers(runtime, options).catch(fail);
  const polled = await poll(job, FOLDER_POLL_MS, signal, nextNews).catch(fail);
  for (const source of [job.source ?? []].flat()) await waitForEvents(runtime, source, signal).catch(fail);
  ended.abort();
  await working;
  if (failure) throw failure;
  // The workers commit what they hold as they stop.
  const last = await job.read();
  // In that time a schedule may have started the job again, which is not what was waited for.
  return polled && !job.isBusy(polled) && job.isBusy(last) ? polled : last;
}

/** A wait for the next read ends early at the signal that `nextNews` gave before the last. */
async function poll<T>(job: Job<T>, pollMs: number, signal: AbortSignal, nextNews = () => signal): Promise<T> {
  const patience = createPatience();
  let state = job.first;
  let tookMs = 0;
  let news = nextNews();
  while (job.isBusy(state)) {
    job.show(state);
    await Promise.all([systemClock.sleep(restAfterReadMs(0, tookMs), signal), systemClock.sleep(pollMs, news)]);
    if (signal.aborted) break;
    news = nextNews();
    const askedAtMs = performance.now();
    state = (await patience.ask(job.read, signal)) ?? state;
    tookMs = performance.now() - askedAtMs;
  }
  clearStatus();
  return state;
}

async function listen<T>(job: Job<T>, news: AsyncIterable<T>): Promise<T> {
  let state = job.first;
  // The line has a clock, which must go on while there is no news.
  const ticking = setInterval(() => job.show(state), API_POLL_MS);
  try {
    for await (state of news) {
      if (!job.isBusy(state)) break;
      job.show(state);
    }
  } finally {
    clearInterval(ticking);
    clearStatus();
  }
  return state;
}
