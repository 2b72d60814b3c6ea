import { refOf, summaryOf } from '../describe.ts';
import { isBusy, watchCrawl } from '../follow.ts';
import { commandLine } from '../invocation.ts';
import type { CommonOptions } from '../options.ts';
import { withSession } from '../session.ts';
import { stopSignal } from '../stop.ts';
import { note, print, toJson } from '../terminal.ts';

export function cancel(options: CommonOptions, ref: string): Promise<void> {
  return withSession(options, async (session) => {
    const cancelled = await session.client.cancelCrawl(ref);
    const stop = stopSignal();
    // An API has workers of its own to skip the queued pages.
    const crawl = session.folder ? await watchCrawl(session, cancelled, stop) : cancelled;
    await print(...(options.json ? [toJson(crawl)] : summaryOf(crawl)));
    if (!isBusy(crawl)) return;
    if (!session.folder) return note('Its queued pages are being skipped.');
    note(`Stopped. To skip the rest of its pages: ${commandLine(options, 'cancel', refOf(crawl))}`);
    process.exitCode = stop.reason;
  });
}
