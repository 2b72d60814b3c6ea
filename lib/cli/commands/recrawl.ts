import { seedsOf } from '../describe.ts';
import { detach, follow } from '../follow.ts';
import { type CommonOptions, refuseDetachInFolder } from '../options.ts';
import { findCrawl, withSession } from '../session.ts';
import { stopSignal } from '../stop.ts';
import { note } from '../terminal.ts';
import { refuseToRuinCrawls } from '../unfinished.ts';

export async function recrawl(options: CommonOptions & { detach?: boolean }, ref?: string): Promise<void> {
  refuseDetachInFolder(options);
  await withSession(options, async (session) => {
    const { id } = await findCrawl(session, ref);
    if (session.folder) await refuseToRuinCrawls(session.folder, id);
    const started = await session.client.recrawlCrawl(id);
    const stop = stopSignal();
    note(`Crawling ${seedsOf(started)} again, as run ${started.run}`);
    await (options.detach ? detach(session, started) : follow(session, started, stop));
  });
}
