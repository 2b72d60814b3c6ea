/** A crawl's counts are the sum of its lanes', so no counter is shared between hosts. */
import type { Table } from '../backend/table.ts';
import { earliest } from '../jobs/timing.ts';
import { listLanes, walkLanes } from '../store/lanes.ts';
import { addTally, emptyTally, type Tally } from '../store/tally.ts';

/** A running crawl with more hosts than this shows the sum that its last audit cached. */
const MAX_LIVE_LANES = 200;

export async function quickTally(table: Table, crawlId: string): Promise<Tally | undefined> {
  const lanes = await listLanes(table, crawlId, MAX_LIVE_LANES + 1);
  return lanes.length > MAX_LIVE_LANES ? undefined : lanes.map((lane) => lane.tally).reduce(addTally, emptyTally());
}

export async function sumLanes(
  table: Table,
  crawlId: string,
): Promise<{ tally: Tally; problem?: string; supersededAt?: number }> {
  const tally = emptyTally();
  let problem: string | undefined;
  let supersededAt: number | undefined;
  for await (const lane of walkLanes(table, crawlId)) {
    addTally(tally, lane.tally);
    problem ??= lane.problem;
    supersededAt = earliest(supersededAt, lane.supersededAt);
  }
  return { tally, problem, supersededAt };
}
