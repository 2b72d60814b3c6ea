import type { VNode } from 'preact';
import type { ChangedPage } from '../../../model.ts';
import { href } from '../router.ts';
import type { CrawlViewProps } from '../routes.ts';
import { Empty } from '../ui/states.tsx';
import { type Column, Table } from '../ui/table.tsx';
import { StatusBadge } from '../ui/values.tsx';
import { Choice } from './filters.tsx';
import { Paged, useList } from './paged.tsx';
import { PAGES_SHOWN, PageLink } from './pages.tsx';

const MAX_RUNS_OFFERED = 200;

/** The API gives what has changed from the end of a run until now, so an earlier run comes with those after it. */
export function runOptions(latest: number): string[][] {
  return Array.from({ length: Math.min(latest, MAX_RUNS_OFFERED) }, (_, back) => [
    String(latest - back - 1),
    back === 0 ? `Run ${latest}` : `Runs ${latest - back} to ${latest}`,
  ]);
}

export function Changes({ crawl, query }: CrawlViewProps): VNode {
  const { since_run = String(crawl.run - 1), cursor = null } = Object.fromEntries(query);
  const load = useList<ChangedPage>(`/crawls/${crawl.id}/changes`, {
    cursor,
    size: PAGES_SHOWN,
    filter: { since_run },
    epoch: crawl.finished_at,
  });
  const diffOf = ({ id, change, from_version: from }: ChangedPage): VNode | false =>
    change === 'changed' && <a href={href(`/crawls/${crawl.id}/pages/${id}`, { tab: 'diff', from })}>See the diff</a>;
  const columns: Column<ChangedPage>[] = [
    { title: 'Page', cell: (page) => <PageLink crawlId={crawl.id} page={page} /> },
    { title: 'Change', cell: ({ change }) => <StatusBadge status={change} /> },
    { title: 'Diff', numeric: true, cell: diffOf },
  ];
  return (
    <>
      <div class="filters">
        <Choice label="Changed by" name="since_run" value={since_run} options={runOptions(crawl.run)} />
      </div>
      <Paged
        load={load}
        cursor={cursor}
        empty={<Empty title={crawl.finished_at ? 'Nothing changed' : 'Nothing has changed so far'} />}
      >
        {(pages) => <Table label="Changes" columns={columns} rows={pages} keyOf={({ id }) => id} />}
      </Paged>
    </>
  );
}
