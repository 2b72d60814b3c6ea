import { expect, it } from 'vitest';
import { simulate } from './simulate.ts';

const BLOCK = 500;

it.each([1001, 1501, 2001, 2501])('keeps its guarantees for the seeds from %i', async (from) => {
  for (let seed = from; seed < from + BLOCK; seed++) expect((await simulate(seed)).crawls).toBeGreaterThan(0);
});
