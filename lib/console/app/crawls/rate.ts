export const WINDOW_MS = 120_000;
/** Counts rise a batch at a time, so a rate over one poll would leap between nothing and a spike. */
const SMOOTHING_MS = 5_000;

export interface Sample {
  atMs: number;
  done: number;
  perSecond?: number;
}

/** A count that falls means a new run, which starts the plot again. */
export function addSample(samples: Sample[], atMs: number, done: number): Sample[] {
  const kept = done < (samples.at(-1)?.done ?? 0) ? [] : samples.filter((sample) => atMs - sample.atMs <= WINDOW_MS);
  const from = kept.findLast((sample) => atMs - sample.atMs >= SMOOTHING_MS) ?? kept[0];
  const perSecond = from && atMs > from.atMs ? ((done - from.done) * 1000) / (atMs - from.atMs) : undefined;
  return [...kept, { atMs, done, perSecond }];
}
