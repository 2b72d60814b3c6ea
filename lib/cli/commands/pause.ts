import { allPausedLine, refOf, summaryOf } from '../describe.ts';
import { commandLine } from '../invocation.ts';
import { type CommonOptions, usageError } from '../options.ts';
import { findCrawl, withSession } from '../session.ts';
import { note, oneLine, print, toJson } from '../terminal.ts';

export interface PauseOptions extends CommonOptions {
  all?: boolean;
}

export function pause(options: PauseOptions, ref?: string): Promise<void> {
  if (options.all) return setAllPaused(options, ref, true);
  return withSession(options, async (session) => {
    const crawl = await session.client.pauseCrawl(ref ?? (await findCrawl(session, ref)).id);
    if (options.json) return print(toJson(crawl));
    await print(...summaryOf(crawl));
    note(`To carry on: ${commandLine(options, 'resume', refOf(crawl))}`);
  });
}

export async function setAllPaused(options: CommonOptions, ref: string | undefined, paused: boolean): Promise<void> {
  if (ref !== undefined) throw usageError('--all does not go with a crawl: give one or the other');
  await withSession(options, async ({ client, folder }) => {
    const status = await (paused ? client.pauseAll() : client.resumeAll());
    if (options.json) return print(toJson(status));
    if (paused) return print(oneLine(allPausedLine(options)));
    await print('Fetching is allowed again. A crawl that was paused by itself stays paused.');
    if (folder) note(`If no other command is working on this folder: ${commandLine(options, 'resume')}`);
  });
}
