import { GossamerError } from '../errors.ts';
import type { Crawl } from '../model.ts';
import { allPausedLine, nextSteps, refOf, summaryOf } from './describe.ts';
import { commandLine } from './invocation.ts';
import { operatorArguments } from './options.ts';
import { createProgress } from './progress.ts';
import type { Session } from './session.ts';
import { note, print, toJson } from './terminal.ts';
import { watchJob } from './watch.ts';

/** A cancelled crawl has work left until its queued pages are skipped. */
export function isBusy({ status, finished_at: finishedAt }: Crawl): boolean {
  return status === 'running' || (status === 'cancelled' && finishedAt === null);
}

/** Shows a crawl's progress until it ends, is paused or `stop` fires, then sums up. Only completing is success. */
export async function follow(session: Session, started: Crawl, stop: AbortSignal): Promise<void> {
  const { folder, options } = session;
  const crawl = await watchCrawl(session, started, stop);
  const resume = commandLine(options, 'resume', refOf(crawl), ...operatorArguments(options));

  if (crawl.stop_reason === 'nothing_fetched') {
    if (options.json) await print(toJson(crawl));
    throw new GossamerError('unavailable', crawl.stop_message ?? 'Nothing was fetched');
  }
  await print(...(options.json ? [toJson(crawl)] : summaryOf(crawl)));
  if (crawl.status === 'paused') throw new GossamerError('conflict', `The crawl was paused. To carry on: ${resume}`);
  if (crawl.status === 'cancelled') throw new GossamerError('conflict', 'The crawl was cancelled');
  if (crawl.status === 'running') {
    note(folder ? `Stopped. To carry on: ${resume}` : `The crawl goes on at the API. To watch it again: ${resume}`);
    process.exitCode = stop.reason;
  } else if (!options.json) {
    note('', ...nextSteps(crawl, options));
  }
}

export function watchCrawl(session: Session, first: Crawl, stop: AbortSignal): Promise<Crawl> {
  const { client, options } = session;
  let allPaused = false;

  async function read(): Promise<Crawl> {
    const [crawl, { paused }] = await Promise.all([client.getCrawl(first.id), client.getStatus()]);
    if (crawl.status === 'running' && paused !== allPaused) {
      note(paused ? `${allPausedLine(options)} (this command waits)` : 'Fetching goes on.');
      allPaused = paused;
    }
    return crawl;
  }

  const job = { first, read, isBusy, show: createProgress(first), fetching: first.status === 'running' };
  return watchJob(session, job, stop);
}
