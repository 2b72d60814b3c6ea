/**
 * Gossamer against other crawlers on two real manuals, and by itself on a generated site: `[--rounds N]`. Needs
 * micromamba. With OTHER_CHECKOUT set to a checkout that is set up, such as the last release's, that one runs too.
 */
import { execFile } from 'node:child_process';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../bin/launcher/tools.mjs';
import { type Contender, type Measured, prepareContenders } from './speed/contenders.ts';
import { MANUALS, serveGenerated, serveManual } from './speed/sites.ts';
import { secondsToList } from './speed/start-up.ts';
import { percentile } from './support/percentile.ts';
import { wholeFlags } from './support/whole-flags.ts';

const GENERATED_PAGES = 1_000;
/** The crawlers differ on a page or two, such as whether the seed is fetched again. More would void the comparison. */
const MAX_PAGES_APART = 2;

const { rounds } = wholeFlags({ rounds: 5 });
const contenders = await prepareContenders(process.env.OTHER_CHECKOUT);
const [gossamer] = contenders;

type Result = Measured & Pick<Contender, 'name' | 'role'> & { range: string };

function fail(problem: string): void {
  console.error(`error: ${problem}`);
  process.exitCode = 1;
}

/**
 * They take turns, so that a change in the machine's mood hits all alike. Each round starts with the next, and every other one
 * runs backwards, so that none always comes after the same one.
 */
async function race(entered: Contender[], seed: string): Promise<Result[]> {
  const runs = new Map(entered.map((each) => [each, [] as Measured[]]));
  for (let round = 0; round < rounds; round++) {
    const first = round % entered.length;
    const order = [...entered.slice(first), ...entered.slice(0, first)];
    for (const each of round % 2 === 0 ? order : order.reverse()) runs.get(each)?.push(await each.crawl(seed));
  }
  return [...runs].map(([{ name, role }, measured]) => {
    const all = (figure: keyof Measured): number[] => measured.map((run) => run[figure]);
    const median = (figure: keyof Measured): number => Number(percentile(all(figure), 0.5).toFixed(2));
    return {
      name,
      role,
      pages: Math.min(...all('pages')),
      seconds: median('seconds'),
      range: `${Math.min(...all('seconds')).toFixed(2)}-${Math.max(...all('seconds')).toFixed(2)}`,
      cpuSeconds: median('cpuSeconds'),
      peakMb: Math.round(median('peakMb')),
    };
  });
}

// Not timed: it fills the caches of compiled code and of files.
const tiny = await serveGenerated(20);
for (const each of contenders) await each.crawl(`${tiny.url}/index.html`);
await tiny.close();

for (const manual of MANUALS) {
  const site = await serveManual(manual);
  const results = await race(contenders, `${site.url}/index.html`).finally(site.close);
  console.log(`\n${manual.name}, medians of ${rounds} rounds`);
  console.table(results);
  const own = results[0] as Result;
  const peers = results.filter(({ role }) => role === 'peer');
  const ratio = Math.min(...peers.map(({ seconds }) => seconds)) / own.seconds;
  console.log(`${ratio.toFixed(2)} times as fast as the faster peer.`);
  if (peers.some(({ pages }) => Math.abs(pages - own.pages) > MAX_PAGES_APART))
    fail('they did not store the same pages');
}

for (const [checkout, seconds] of await secondsToList([ROOT, process.env.OTHER_CHECKOUT ?? []].flat(), rounds))
  console.log(`\n\`list\` in ${checkout} takes ${seconds.toFixed(2)} s.`);

const site = await serveGenerated(GENERATED_PAGES);
const seed = `${site.url}/index.html`;
const { pages, seconds, peakMb } = (await race([gossamer], seed))[0] as Measured;
const asked = site.requests.map(({ path }) => path);
const duplicates = asked.length - rounds * new Set(asked).size;
await using scratch = await mkdtempDisposable(join(tmpdir(), 'gossamer-speed-'));
const timer = join(import.meta.dirname, 'speed/fetch-times.ts');
const times: number[] = JSON.parse((await promisify(execFile)(process.execPath, [timer, seed, scratch.path])).stdout);
await site.close();
console.log(
  `\nA generated site: ${pages} pages in ${seconds} s, ${Math.round(pages / seconds)} a second, ${peakMb} MB.`,
);
console.log(
  `Fetch time p50 ${percentile(times, 0.5).toFixed(1)} ms, p95 ${percentile(times, 0.95).toFixed(1)} ms. ${duplicates} duplicate requests.`,
);
if (pages !== GENERATED_PAGES || duplicates !== 0) fail('a page was lost or fetched twice');
