import type { VNode } from 'preact';
import { PAGE_STATUSES } from '../../../model.ts';
import { href } from '../router.ts';
import type { CrawlViewProps } from '../routes.ts';
import { formatNumber, toneOf } from '../ui/values.tsx';

export function Overview({ crawl }: CrawlViewProps): VNode {
  return (
    <div class="stats">
      {PAGE_STATUSES.map((status) => (
        <a key={status} class={toneOf(status)} href={href(`/crawls/${crawl.id}/pages`, { status })}>
          <span>{status}</span> <strong>{formatNumber(crawl.counts[status])}</strong>
        </a>
      ))}
    </div>
  );
}
