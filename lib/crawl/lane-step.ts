/** One step of a lane: read the inbox, fetch from the frontier, admit what both bring, and commit it all as one batch. */
import { type Hold, settleHold } from '../store/budget.ts';
import { peekFrontier } from '../store/frontier.ts';
import { dropInboxEntries, type Mail, readInbox } from '../store/inbox.ts';
import { hostKey, urlKey } from '../store/keys.ts';
import { readHostToken } from '../store/markers.ts';
import { type PageRow, readPages } from '../store/pages.ts';
import { admit } from './admit.ts';
import type { HostContext } from './context.ts';
import { startDraft } from './draft.ts';
import { type Allowance, fetchPages } from './fetch-pages.ts';
import { holdPages, isSpent } from './holds.ts';
import { closeLane, commit, type Lane, saveLane } from './lane.ts';
import type { Slot } from './pace.ts';
import type { Plan } from './plan.ts';
import { isToBlame, MAX_BATCH_PAGES, needsCare } from './poison.ts';
import { settle } from './settle.ts';
import { ended, type Visit } from './visit.ts';

/** Pages that need no request are dealt with in larger batches. */
const MAX_SKIPPED_PAGES = 1_000;

interface Fetched {
  rows: PageRow[];
  visits: Visit[];
  segmentEnds: number[];
  hold?: Hold;
}

const NOTHING: Fetched = { rows: [], visits: [], segmentEnds: [] };

/** No more than the slot has time for: what one host holds, another may be waiting for. */
function pagesWanted({ pace }: HostContext, { record }: Lane, slot: Slot): number {
  if (needsCare(record)) return 1;
  const timeFor = pace.isDown() ? Infinity : Math.ceil(slot.lengthMs / pace.delayMs()) + 1;
  return Math.min(MAX_BATCH_PAGES, record.tail - record.head, timeFor);
}

async function fetchFromFrontier(context: HostContext, lane: Lane, plan: Plan, slot: Slot): Promise<Fetched> {
  const { backend, clock, timing } = context.runtime;
  const { record } = lane;
  const own = { hostKey: hostKey(record.host), fence: record.fence };
  const pages = pagesWanted(context, lane, slot);
  const hold = await holdPages(backend.table, plan, { ...own, serial: ++lane.holdsTaken, pages });
  if (hold === 'busy') {
    slot.resumeAt = clock.now() + timing.pollMs;
    return NOTHING;
  }

  const { urlKeys, segmentEnds } = await peekFrontier(
    backend.table,
    record,
    hold === 'spent' ? MAX_SKIPPED_PAGES : pages,
  );
  const addresses = urlKeys.map((key) => ({ hostKey: own.hostKey, urlKey: key }));
  const rows = (await readPages(backend.table, record.crawlId, addresses)) as PageRow[];
  let allowance: Allowance;
  if (hold === 'spent') {
    const message = `The crawl had fetched its max_pages (${plan.settings.max_pages}) before this page's turn.`;
    allowance = ended('max_pages', message, { status: 'skipped' });
  } else if (isToBlame(record)) {
    allowance = ended('unreadable', 'The crawler died each time that it fetched this page.');
  } else {
    allowance = hold.pages;
    if (needsCare(record) && !record.suspect && rows[0]) {
      await saveLane(context, lane, { ...record, suspect: { urlKey: urlKey(rows[0].url), deaths: 0 } });
    }
  }
  const visits = await fetchPages(context, plan, rows, allowance, slot);
  return { rows, visits, segmentEnds, hold: hold === 'spent' ? undefined : hold };
}

async function commitStep(context: HostContext, lane: Lane, plan: Plan, mail: Mail, fetched: Fetched): Promise<void> {
  const { backend, log } = context.runtime;
  const { table } = backend;
  const { rows, visits, hold } = fetched;
  const draft = startDraft(lane.record);
  for (const row of rows) draft.stored.set(row.url, row);
  const finds = await settle(table, draft, plan, rows, visits);
  await admit(table, draft, plan, lane.remembered, { ...finds, offers: [...mail.offers, ...finds.offers] });

  const { crawlId, host, fence, head } = lane.record;
  if (draft.changed.size === 0 && draft.outgoing.length === 0) {
    if (hold) await settleHold(table, plan.crawl, hold, 0);
    return dropInboxEntries(table, crawlId, host, mail.entryIds);
  }
  const used = visits.filter((visit) => visit.kind === 'read').length;
  await commit(context, lane, draft, {
    run: plan.crawl.run,
    frontierEntries: visits.length,
    spentSegments: fetched.segmentEnds.filter((end) => end <= head + visits.length),
    readEntries: mail.entryIds,
    budget: hold && { hold, used },
  });
  const { batch, tally } = lane.record;
  const counts = { pages: visits.length, fetched: used, queued: tally.counts.queued, bytes: draft.file.bytes };
  log.info('Committed a batch', { crawl: crawlId, host, lease: fence, batch, ...counts });
}

/** Gives when the lane can go on, or `done` where it has no work left and is closed. */
export async function stepLane(context: HostContext, lane: Lane, plan: Plan, slot: Slot): Promise<number | 'done'> {
  const { runtime, host, pace } = context;
  const { backend, clock, timing } = runtime;
  const { crawlId } = lane.record;
  const hasFrontier = (): boolean => lane.record.head < lane.record.tail;
  const readyAt = (): number => Math.max(pace.readyAt(), lane.restUntil);

  const token = hasFrontier() ? undefined : await readHostToken(backend.table, crawlId, host);
  const mail = await readInbox(backend.table, crawlId, host);
  if (!hasFrontier() && mail.entryIds.length === 0)
    return (await closeLane(context, lane, token)) ? 'done' : clock.now();

  const mustWait = lane.restUntil > clock.now() || readyAt() > clock.now() + timing.pollMs;
  // Skipping takes no request, so a crawl that has its max_pages does not sit out a long delay or Retry-After.
  const onlySkips = async (): Promise<boolean> =>
    readyAt() > clock.now() + timing.maxSleepMs && isSpent(backend.table, plan.crawl, plan.settings.max_pages);
  if (!hasFrontier() || (mustWait && !(await onlySkips()))) {
    if (mail.entryIds.length === 0) return readyAt();
    await commitStep(context, lane, plan, mail, NOTHING);
    return clock.now();
  }
  const step = async (): Promise<void> =>
    commitStep(context, lane, plan, mail, await fetchFromFrontier(context, lane, plan, slot));
  await (needsCare(lane.record) ? context.apart(step) : step());
  lane.restUntil = slot.resumeAt ?? 0;
  return hasFrontier() ? readyAt() : clock.now();
}
