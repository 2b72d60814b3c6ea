import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { describeOnBothBackends } from '../support/product.ts';
import { article, startCorpus, tagged } from './recrawls.ts';
import { plain } from './sites.ts';

const DAY_MS = 24 * 3_600_000;

// These read the whole of each store and move the clock, so they run one at a time.
const ALONE = { concurrent: false };

describeOnBothBackends('recrawling, seen from inside', (product, inside) => {
  async function stored() {
    const { files, entries } = await inside.stored();
    const archive = [...files].flatMap(([name, bytes]) => (name.endsWith('.warc.gz') ? [gunzipSync(bytes)] : []));
    return { bodies: archive.join('').match(/^WARC-Type: (?:response|conversion)/gm)?.length, entries: entries.sort() };
  }

  it('archives and indexes the changed page alone', ALONE, async () => {
    let n = 0;
    const noisy = (): string => article(`Posted ${++n} minutes ago`);
    const pages = {
      '/304': tagged('"1"', article('a')),
      '/same': article('b'),
      '/noisy': noisy,
      '/edited': article('c'),
    };
    const corpus = await startCorpus(product, pages);
    const before = await stored();
    await corpus.recrawl();
    expect(await stored()).toEqual(before);

    corpus.routes['/edited'] = article('d');
    await corpus.recrawl();
    const after = await stored();
    expect([before.bodies, after.bodies]).toEqual([2 * 5, 2 * 6]);
    expect(after.entries.filter((entry) => !before.entries.includes(entry))).toHaveLength(1);
  });

  it('removes nothing when robots.txt fails or forbids a page', ALONE, async () => {
    const corpus = await startCorpus(product, { '/a': article('steady') });
    for (const [robots, days, outcome] of [
      [{ status: 500 }, 2, 'fetched'],
      [{ status: 500 }, 40, 'skipped robots_unreachable'],
      [plain('User-agent: *\nDisallow: /a'), 2, 'skipped robots'],
      [{ status: 404 }, 2, 'fetched'],
    ] as const) {
      corpus.routes['/robots.txt'] = robots;
      inside.skip(days * DAY_MS);
      expect(await corpus.recrawl()).toEqual({});
      expect([corpus.outcome('/a'), await corpus.find('steady')]).toEqual([outcome, ['/a']]);
    }
  });
});
