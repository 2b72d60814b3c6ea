import { expect, it } from 'vitest';
import { type Options, simulate } from './simulate.ts';

const range = (from: number, count: number) => Array.from({ length: count }, (_, i) => from + i);
const blocks = process.env.SEED ? [[Number(process.env.SEED)]] : [range(1, 30)];

it.each(blocks.map((seeds) => ({ seeds, from: seeds[0] })))(
  'keeps its guarantees for the seeds from $from',
  { timeout: 180_000 },
  async ({ seeds }) => {
    for (const seed of seeds) expect((await simulate(seed)).crawls).toBeGreaterThan(0);
  },
);

it('sends nothing for a worker that stalls past its lease while it connects', async () => {
  expect((await simulate(7829)).crawls).toBeGreaterThan(0);
});

it('gives one history for one seed', async () => {
  expect(await simulate(7, { weather: 'storm' })).toEqual(await simulate(7, { weather: 'storm' }));
});

async function firstFailure(options: Options) {
  for (const seed of range(1, 200)) {
    const failure = await simulate(seed, options).then(
      () => undefined,
      (error) => error.message,
    );
    if (failure) return { seed, failure };
  }
  return { seed: 0, failure: 'none' };
}

it.each([
  { without: 'fence', weather: 'storm', breaks: /stale|untrue|lost/ },
  { without: 'wake', weather: 'calm', breaks: /endless|lost/ },
  { without: 'epoch', weather: 'slow queries', breaks: /untrue|lost/ },
] as const)(
  'fails without the $without check, and names the seed',
  { timeout: 180_000 },
  async ({ without, weather, breaks }) => {
    const { seed, failure } = await firstFailure({ without, weather });
    expect(failure).toMatch(breaks);
    expect(failure).toContain(`SEED=${seed}`);
    await simulate(seed, { weather });
  },
);
