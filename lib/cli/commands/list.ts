import type { Paging } from '../../api/client.ts';
import { seedsOf } from '../describe.ts';
import { printList } from '../listing.ts';
import type { CommonOptions } from '../options.ts';
import { withSession } from '../session.ts';
import { count } from '../terminal.ts';

export function list(options: CommonOptions & Paging): Promise<void> {
  return withSession(options, ({ client, place }) =>
    printList(options, {
      read: (paging) => client.listCrawls(paging),
      header: ['ID', 'NAME', 'STATUS', 'FETCHED', 'CREATED (UTC)', 'SEEDS'],
      rowOf: (crawl) => [
        crawl.id,
        crawl.name ?? '-',
        crawl.status,
        count(crawl.counts.fetched),
        crawl.created_at.slice(0, 16).replace('T', ' '),
        seedsOf(crawl),
      ],
      whenEmpty: `There is no crawl in ${place} yet.`,
    }),
  );
}
