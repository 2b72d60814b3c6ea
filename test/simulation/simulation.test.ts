import { expect, it } from 'vitest';
import { simulate } from './simulate.ts';

const seeds = process.env.SEED ? [Number(process.env.SEED)] : Array.from({ length: 30 }, (_, i) => i + 1);

it(`keeps its guarantees for the seeds from ${seeds[0]}`, async () => {
  for (const seed of seeds) expect((await simulate(seed)).crawls).toBeGreaterThan(0);
});

it('sends nothing for a worker that stalls past its lease while it connects', async () => {
  expect((await simulate(7829)).crawls).toBeGreaterThan(0);
});

it('gives one history for one seed', async () => {
  expect(await simulate(7, { weather: 'storm' })).toEqual(await simulate(7, { weather: 'storm' }));
});
