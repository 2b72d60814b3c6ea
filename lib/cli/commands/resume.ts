import { countsOf, refOf, seedsOf, summaryOf } from '../describe.ts';
import { follow } from '../follow.ts';
import { commandLine } from '../invocation.ts';
import { refuseDetachInFolder } from '../options.ts';
import { findCrawl, withSession } from '../session.ts';
import { stopSignal } from '../stop.ts';
import { note, print, toJson } from '../terminal.ts';
import { refuseToRuinCrawls } from '../unfinished.ts';
import { type PauseOptions, setAllPaused } from './pause.ts';

export async function resume(options: PauseOptions & { detach?: boolean }, ref?: string): Promise<void> {
  if (options.all) return setAllPaused(options, ref, false);
  refuseDetachInFolder(options);
  await withSession(options, async (session) => {
    let crawl = await findCrawl(session, ref);
    if (crawl.status === 'running' || crawl.status === 'paused') {
      if (session.folder) await refuseToRuinCrawls(session.folder, crawl.id);
      crawl = await session.client.resumeCrawl(crawl.id);
      note(`Carrying on with ${seedsOf(crawl)} from ${countsOf(crawl.counts)}`);
    } else {
      note(`There is nothing to resume: the crawl is ${crawl.status}.`);
    }
    if (!options.detach) return follow(session, crawl, stopSignal());
    await print(...(options.json ? [toJson(crawl)] : summaryOf(crawl)));
    note(`To see how it goes: ${commandLine(options, 'status', refOf(crawl))}`);
  });
}
