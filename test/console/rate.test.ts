import { expect, test } from 'vitest';
import { addSample, WINDOW_MS } from '../../lib/console/app/crawls/rate.ts';

const watch = (counts) => counts.reduce((samples, done, second) => addSample(samples, second * 1000, done), []);

test('counts that rise in batches give an even rate', () => {
  const samples = watch([0, 0, 0, 0, 0, 10, 10, 10, 10, 10, 20]);
  expect(samples.slice(5).map(({ perSecond }) => perSecond)).toEqual([2, 2, 2, 2, 2, 2]);
});

test('a count that falls, or a long absence, starts the plot again', () => {
  expect(watch([50, 60, 3])).toEqual([{ atMs: 2000, done: 3 }]);
  expect(addSample(watch([50, 60]), 2 * WINDOW_MS, 900)).toHaveLength(1);
});
