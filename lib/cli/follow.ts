import { addAbortListener } from 'node:events';
import type { Client } from '../api/client.ts';
import { mayPass } from '../api/transport.ts';
import { GossamerError } from '../errors.ts';
import { systemClock } from '../jobs/runtime.ts';
import type { Crawl } from '../model.ts';
import { nextSteps, refOf, summaryOf } from './describe.ts';
import type { Folder } from './folder.ts';
import { commandLine } from './invocation.ts';
import { watchedLog } from './log.ts';
import { operatorArguments } from './options.ts';
import { createProgress } from './progress.ts';
import type { Session } from './session.ts';
import { clearStatus, note, print, toJson } from './terminal.ts';

const FOLDER_POLL_MS = 100;
const API_POLL_MS = 1_000;
/** Counting a crawl of many hosts takes a while. Waiting this many times as long keeps it from slowing the crawl. */
const REST_PER_POLL = 10;
const MAX_POLL_MS = 5_000;
/** How long an API may be away, as for a restart, before the command gives up on it. */
const MAX_OUTAGE_MS = 30_000;

/** Shows a crawl's progress until it ends or `stop` fires, doing the work itself in a data folder, then sums up. */
export async function follow(session: Session, started: Crawl, stop: AbortSignal): Promise<void> {
  const { folder, client, options } = session;
  const crawl = await (folder ? workOn(folder, started, stop) : watch(client, started, API_POLL_MS, stop));
  const resume = commandLine(options, 'resume', refOf(crawl), ...operatorArguments(options));

  if (crawl.stop_reason === 'nothing_fetched') {
    if (options.json) await print(toJson(crawl));
    throw new GossamerError('unavailable', crawl.stop_message ?? 'Nothing was fetched');
  }
  await print(...(options.json ? [toJson(crawl)] : summaryOf(crawl)));
  if (crawl.status === 'running') {
    note(folder ? `Stopped. To carry on: ${resume}` : `The crawl goes on at the API. To watch it again: ${resume}`);
    process.exitCode = stop.reason;
  } else if (!options.json) {
    note('', ...nextSteps(crawl, options));
  }
}

async function workOn(folder: Folder, crawl: Crawl, stop: AbortSignal): Promise<Crawl> {
  if (crawl.status !== 'running') return crawl;
  const ended = new AbortController();
  const signal = AbortSignal.any([stop, ended.signal]);
  let failure: unknown;
  const fail = (error: unknown): void => {
    failure ??= error;
    ended.abort();
  };
  const working = folder.work(signal, watchedLog(fail)).catch(fail);
  await watch(folder.client, crawl, FOLDER_POLL_MS, signal).catch(fail);
  ended.abort();
  await working;
  if (failure) throw failure;
  // The workers commit what they hold as they stop.
  return folder.client.getCrawl(crawl.id);
}

async function watch(client: Client, first: Crawl, pollMs: number, signal: AbortSignal): Promise<Crawl> {
  const showProgress = createProgress(first);
  let crawl = first;
  let answeredAtMs = performance.now();
  let tookMs = 0;
  while (crawl.status === 'running') {
    showProgress(crawl);
    await systemClock.sleep(Math.min(MAX_POLL_MS, Math.max(pollMs, tookMs * REST_PER_POLL)), signal);
    if (signal.aborted) break;
    const askedAtMs = performance.now();
    try {
      crawl = (await unlessStopped(client.getCrawl(crawl.id), signal)) ?? crawl;
      answeredAtMs = performance.now();
      tookMs = answeredAtMs - askedAtMs;
    } catch (error) {
      if (!mayPass(error) || performance.now() - answeredAtMs > MAX_OUTAGE_MS) throw error;
    }
  }
  clearStatus();
  return crawl;
}

/** Ctrl-C must not wait for an API that is not answering. */
function unlessStopped<T>(answer: Promise<T>, signal: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => resolve(undefined));
    answer.then(resolve, reject).finally(() => listener[Symbol.dispose]());
  });
}
