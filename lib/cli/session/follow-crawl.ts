import { type Client, walk } from '../../api/client/client.ts';
import { LIST_LIMIT } from '../../api/limits.ts';
import { GossamerError } from '../../errors.ts';
import { crawlSubject } from '../../jobs/subjects.ts';
import { CHANGE_KINDS, type Crawl, type CrawlWithSecret } from '../../model.ts';
import { operatorArguments } from '../options/common.ts';
import { commandLine } from '../options/invocation.ts';
import { allPausedLine, nextSteps, refOf, summaryOf } from '../output/describe.ts';
import { createProgress } from '../output/progress.ts';
import { count, note, print, toJson } from '../output/terminal.ts';
import { noteIfAllPaused, type Session } from './session.ts';
import { type Job, watchJob } from './watch-job.ts';

/** How often to ask whether everything is paused, which a crawl's own state does not say. */
const ALL_PAUSED_POLL_MS = { folder: 1_000, api: 5_000 };

/** A cancelled crawl has work left until its queued pages are skipped. */
export function isBusy({ status, finished_at: finishedAt }: Crawl): boolean {
  return status === 'running' || (status === 'cancelled' && finishedAt === null);
}

/** Shows a crawl's progress until it ends, is paused or `stop` fires, then sums up. Only completing is success. */
export async function follow(session: Session, started: CrawlWithSecret, stop: AbortSignal): Promise<void> {
  const { folder, options } = session;
  const resumeOf = (crawl: Crawl): string =>
    commandLine(options, 'resume', refOf(crawl), ...operatorArguments(options));
  const watched = await watchCrawl(session, started, stop).catch((error: unknown) => {
    if (!(error instanceof GossamerError && error.code === 'storage')) throw error;
    // To type `crawl` again would start a second one.
    throw new GossamerError('storage', `${error.message} To carry on: ${resumeOf(started)}`, { cause: error });
  });
  const crawl = { ...watched, webhook_secret: started.webhook_secret };
  const resume = resumeOf(crawl);

  if (crawl.held_removals > 0 && !options.json)
    note(
      `If those pages are meant to go: ${commandLine(options, 'confirm-removals', refOf(crawl), ...operatorArguments(options))}`,
    );
  if (crawl.stop_reason === 'nothing_fetched') {
    if (options.json) await print(toJson(crawl));
    else if (crawl.warning && crawl.run > 1) note(`warning: ${crawl.warning}`);
    throw new GossamerError('unavailable', crawl.stop_message ?? 'Nothing was fetched');
  }
  const hasChanges = !options.json && crawl.run > 1 && crawl.status === 'completed';
  const changes = hasChanges ? [['changes', await countChanges(session.client, crawl)]] : [];
  await print(...(options.json ? [toJson(crawl)] : summaryOf(crawl, changes)));
  if (crawl.status === 'paused') throw new GossamerError('conflict', `The crawl was paused. To carry on: ${resume}`);
  if (crawl.status === 'cancelled') throw new GossamerError('conflict', 'The crawl was cancelled');
  if (crawl.status === 'running') {
    note(folder ? `Stopped. To carry on: ${resume}` : `The crawl goes on at the API. To watch it again: ${resume}`);
    process.exitCode = stop.reason;
  } else if (!options.json) {
    if (folder && crawl.schedule)
      note(`The schedule runs while this does: ${commandLine(options, 'serve', ...operatorArguments(options))}`);
    note('', ...nextSteps(crawl, options));
  }
}

export async function watchCrawl(session: Session, first: Crawl, stop: AbortSignal): Promise<Crawl> {
  const { client, options, folder } = session;
  const showProgress = createProgress(first);
  let watching = true;
  let allPaused = false;
  let askAtMs = 0;

  async function noteAllPaused(): Promise<void> {
    askAtMs = performance.now() + ALL_PAUSED_POLL_MS[folder ? 'folder' : 'api'];
    // It is only a hint, and whatever is wrong will show in the crawl's own news.
    const { paused } = await client.getStatus().catch(() => ({ paused: allPaused }));
    if (!watching || paused === allPaused) return;
    note(paused ? `${allPausedLine(options)} (this command waits)` : 'Fetching goes on.');
    allPaused = paused;
  }

  const job: Job<Crawl> = {
    first,
    read: () => client.getCrawl(first.id),
    news: (signal) => client.followCrawl(first.id, { signal }),
    isBusy,
    show(crawl) {
      showProgress(crawl);
      if (crawl.status === 'running' && performance.now() >= askAtMs) void noteAllPaused();
    },
    fetching: first.status === 'running',
    source: crawlSubject(first.id),
  };
  const last = await watchJob(session, job, stop);
  watching = false;
  return last;
}

/** For a command that starts work and returns. */
export async function detach(session: Session, crawl: Crawl): Promise<void> {
  const { options } = session;
  await print(options.json ? toJson(crawl) : crawl.id);
  note(`To see how it goes: ${commandLine(options, 'status', refOf(crawl))}`);
  await noteIfAllPaused(session);
}

/** Counts what the crawl's run changed, in words. */
async function countChanges(client: Client, { id, run }: Crawl): Promise<string> {
  const pages = { added: 0, changed: 0, removed: 0 };
  const query = { since_run: run - 1, limit: LIST_LIMIT.most };
  for await (const { items } of walk((cursor) => client.listChanges(id, { ...query, cursor }))) {
    for (const { change } of items) pages[change]++;
  }
  return CHANGE_KINDS.map((kind) => `${count(pages[kind])} ${kind}`).join(', ');
}
