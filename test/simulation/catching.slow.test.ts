/** The simulation must be able to fail: each of these takes a safeguard away. */
import { expect, it } from 'vitest';
import { type Options, simulate } from './simulate.ts';

async function firstFailure(options: Options) {
  for (let seed = 1; seed <= 200; seed++) {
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
] as const)('fails without the $without check, and names the seed', async ({ without, weather, breaks }) => {
  const { seed, failure } = await firstFailure({ without, weather });
  expect(failure).toMatch(breaks);
  expect(failure).toContain(`SEED=${seed}`);
  await simulate(seed, { weather });
});
