import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { createEmfMetrics, FLUSH_MS, MAX_SAMPLES } from '../../lambdas/support/metrics.ts';

let lines = [];

beforeEach(() => {
  lines = [];
  vi.stubEnv('POWERTOOLS_METRICS_NAMESPACE', 'Gossamer');
  vi.stubEnv('POWERTOOLS_SERVICE_NAME', 'fetcher');
  vi.spyOn(process.stdout, 'write').mockImplementation((line) => lines.push(JSON.parse(String(line))) > 0);
});

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

it('sums up 5,000 pages in one line, whose only dimension is the deployment', async () => {
  const metrics = createEmfMetrics('Gossamer-dev');
  await metrics.during(async () => {
    for (let page = 0; page < 5_000; page++) {
      metrics.record('PagesFetched', 1);
      metrics.record('BytesFetched', 10);
      metrics.record('FetchTime', page === 1_234 ? 30_000 : page);
    }
  });

  expect(lines).toMatchObject([{ Deployment: 'Gossamer-dev', PagesFetched: 5_000, BytesFetched: 50_000 }]);
  expect(lines[0]._aws.CloudWatchMetrics).toEqual([
    {
      Namespace: 'Gossamer',
      Dimensions: [['Deployment']],
      Metrics: [
        { Name: 'PagesFetched', Unit: 'Count' },
        { Name: 'BytesFetched', Unit: 'Bytes' },
        { Name: 'FetchTime', Unit: 'Milliseconds' },
      ],
    },
  ]);
  const times = lines[0].FetchTime;
  expect(times).toHaveLength(MAX_SAMPLES);
  expect(Math.max(...times)).toBe(30_000);
  // Neither the first nor the last times alone.
  expect(times.filter((ms) => ms < 2_500).length).toBeGreaterThan(15);
  expect(times.filter((ms) => ms >= 2_500).length).toBeGreaterThan(15);
});

it('writes what an invocation recorded before it threw, once', async () => {
  const metrics = createEmfMetrics('a');
  const failing = metrics.during(async () => {
    metrics.record('TickLateness', -3);
    throw new Error('table down');
  });
  await expect(failing).rejects.toThrow('table down');
  await metrics.during(async () => {});
  expect(lines).toMatchObject([{ TickLateness: 0 }]);
});

it('writes while a long invocation runs, and leaves no timer behind', async () => {
  vi.useFakeTimers();
  const metrics = createEmfMetrics('a');
  await metrics.during(async () => {
    metrics.record('PagesFetched', 2);
    vi.advanceTimersByTime(FLUSH_MS);
    metrics.record('PagesFetched', 3);
  });
  expect(lines.map((line) => [line.Deployment, line.PagesFetched])).toEqual([
    ['a', 2],
    ['a', 3],
  ]);
  expect(vi.getTimerCount()).toBe(0);
});
