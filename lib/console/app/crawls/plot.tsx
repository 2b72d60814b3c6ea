import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Crawl } from '../../../model.ts';
import { formatNumber } from '../ui/values.tsx';
import { addSample, type Sample } from './rate.ts';

export function RatePlot({ crawl }: { crawl: Crawl }): VNode {
  const [samples, setSamples] = useState<Sample[]>([]);
  const isRunning = crawl.status === 'running';
  useEffect(() => {
    if (isRunning) setSamples((before) => addSample(before, Date.now(), crawl.counts.fetched));
  }, [crawl]);

  const points = samples.flatMap(({ atMs, perSecond }) => (perSecond === undefined ? [] : { atMs, perSecond }));
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last || first === last) {
    return (
      <section class="card stack tight">
        <h2>Pages a second</h2>
        <p class="blank">{isRunning ? 'Measuring…' : 'The plot is drawn while you watch a run.'}</p>
      </section>
    );
  }
  const spanMs = last.atMs - first.atMs;
  const top = Math.max(2, 2 * Math.ceil(Math.max(...points.map(({ perSecond }) => perSecond)) * 0.55));
  const line = points
    .map(({ atMs, perSecond }) => `${((atMs - first.atMs) / spanMs) * 100},${100 - (perSecond / top) * 100}`)
    .join(' ');
  return (
    <section class="card stack tight">
      <div class="row spread">
        <h2>Pages a second</h2>
        {isRunning && <strong>{formatNumber(last.perSecond)}</strong>}
      </div>
      <div class="plot">
        <div class="scale">
          <span>{top}</span>
          <span>{top / 2}</span>
          <span>0</span>
        </div>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="Pages fetched a second, over time">
          <path d="M0 0h100M0 50h100M0 100h100" />
          <polygon points={`0,100 ${line} 100,100`} />
          <polyline points={line} />
        </svg>
      </div>
      <p class="row end hint">
        {isRunning ? 'The last' : 'Watched for'} {Math.round(spanMs / 1000)} seconds
      </p>
    </section>
  );
}
