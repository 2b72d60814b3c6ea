import { countsOf, seedsOf } from '../describe.ts';
import { follow } from '../follow.ts';
import type { CommonOptions } from '../options.ts';
import { findCrawl, withSession } from '../session.ts';
import { stopSignal } from '../stop.ts';
import { note } from '../terminal.ts';
import { refuseToRuinCrawls } from '../unfinished.ts';

export function resume(options: CommonOptions, ref?: string): Promise<void> {
  return withSession(options, async (session) => {
    const crawl = await findCrawl(session, ref);
    const unfinished = crawl.status === 'running';
    if (unfinished && session.folder) await refuseToRuinCrawls(session.folder);
    const stop = stopSignal();
    if (unfinished) note(`Carrying on with ${seedsOf(crawl)} from ${countsOf(crawl.counts)}`);
    else note(`There is nothing to resume: the crawl is ${crawl.status}.`);
    await follow(session, crawl, stop);
  });
}
