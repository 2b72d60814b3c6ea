import { expect, it } from 'vitest';
import { simulate } from './simulate.ts';

const BLOCK = 250;

it.each([31, 281, 531, 781])('keeps its guarantees for the seeds from %i', async (from) => {
  for (let seed = from; seed < from + BLOCK; seed++) expect((await simulate(seed)).crawls).toBeGreaterThan(0);
});
