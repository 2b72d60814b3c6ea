/** Works through the front of a frontier, in order, for as long as the slot and the page budget last. */
import { mayBeReadable } from '../extract/media-type.ts';
import { readPageText } from '../store/batches.ts';
import type { PageRow } from '../store/pages.ts';
import type { HostContext } from './context.ts';
import type { Slot } from './pace.ts';
import type { Plan } from './plan.ts';
import { type Ended, ended, failureOf, type Visit, visitOf } from './visit.ts';

/** A batch is held in memory, so it starts no further request once it has this much. */
const MAX_BATCH_BYTES = 16 * 2 ** 20;
const MAX_BATCH_LINKS = 50_000;

/** How many requests may be made, or else what becomes of every waiting page. */
export type Allowance = number | Ended;

/** Gives a visit for each of the first so many rows. The others stay where they are. */
export async function fetchPages(
  context: HostContext,
  plan: Plan,
  rows: PageRow[],
  allowance: Allowance,
  slot: Slot,
): Promise<Visit[]> {
  const { pace, robots, runtime } = context;
  const visits: (Visit | Promise<Visit>)[] = [];
  let left = allowance;
  let bytes = 0;
  let links = 0;

  function counted(visit: Visit): Visit {
    if (visit.kind === 'read') links += visit.page.links.length;
    if (visit.kind === 'relink') links += visit.links.length;
    return visit;
  }

  async function relink({ content, status }: PageRow): Promise<Visit> {
    const text = content && status === 'fetched' ? await readPageText(runtime.backend.blobs, content) : undefined;
    return counted({ kind: 'relink', links: text?.links ?? [] });
  }

  /** False where the page has to wait for a later batch. */
  async function request(row: PageRow): Promise<boolean> {
    const verdict = await robots.check(row.url, plan.crawl.runStartedAt, slot);
    if (verdict === undefined) return false;
    if (verdict !== 'allowed') {
      visits.push(ended(verdict.reason, verdict.message, { status: verdict.status }));
      return true;
    }
    if (typeof left !== 'number' || left === 0) return false;
    const started = await pace.start(
      { url: row.url, maxBytes: plan.settings.max_bytes, wants: mayBeReadable },
      slot,
      row.tries,
    );
    if (!started) return false;
    left--;

    // Without this, 10,000 pages of a host that has gone for good would each wait out the longest back-off.
    const probe = pace.isDown() && (await started.answer);
    if (probe && pace.isDown()) {
      const failure = failureOf(probe, undefined, runtime.clock.now());
      visits.push(failure);
      left = ended(failure.reason, `Not requested: the host has been failing for half an hour. ${failure.message}`);
      return true;
    }
    const visit = started.answer.then(async (answer) => {
      if (answer.kind === 'response') bytes += answer.body.length;
      return counted(await visitOf(context, row, answer));
    });
    // It is awaited only after the loop, and must not count as unhandled until then.
    visit.catch(() => {});
    visits.push(visit);
    return true;
  }

  for (const row of rows) {
    if (bytes >= MAX_BATCH_BYTES || links >= MAX_BATCH_LINKS) break;
    if (row.status !== 'queued') visits.push(await relink(row));
    else if (typeof left !== 'number') visits.push(left);
    else if (!(await request(row))) break;
  }
  return Promise.all(visits);
}
