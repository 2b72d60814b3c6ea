/** How long a command that does next to nothing takes, through the launcher as `npm start` runs it. */
import { execFile } from 'node:child_process';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { median } from '../support/percentile.ts';
import { serveGenerated } from './sites.ts';

/** Gives the median of each checkout. They take turns, so that a change in the machine's pace hits all alike. */
export async function secondsToList(checkouts: string[], rounds: number): Promise<Map<string, number>> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'gossamer-speed-'));
  async function secondsOf(checkout: string, ...args: string[]): Promise<number> {
    const folder = join(scratch.path, String(checkouts.indexOf(checkout)));
    const startedAt = performance.now();
    const command = ['bin/launch.mjs', 'bin/gossamer.ts', ...args, '--data', folder];
    await promisify(execFile)(process.execPath, command, { cwd: checkout });
    return (performance.now() - startedAt) / 1000;
  }
  for (const checkout of checkouts) {
    const site = await serveGenerated(1);
    await secondsOf(checkout, 'crawl', `${site.url}/index.html`, '--allow-private').finally(site.close);
    // Not timed: it fills the cache of compiled code.
    await secondsOf(checkout, 'list');
  }
  const timed = checkouts.map((checkout) => ({ checkout, seconds: [] as number[] }));
  for (let round = 0; round < rounds; round++)
    for (const { checkout, seconds } of timed) seconds.push(await secondsOf(checkout, 'list'));
  return new Map(timed.map(({ checkout, seconds }) => [checkout, median(seconds)]));
}
