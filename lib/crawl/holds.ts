/** Keeps `max_pages` exact across hosts: a batch fetches only pages that it holds. */
import type { Table } from '../backend/table.ts';
import { type Hold, holdName, type RunName, readBudget, settleHold, takeHold } from '../store/budget.ts';
import { readLane } from '../store/lanes.ts';
import type { Plan } from './plan.ts';

const MAX_TRIES = 5;
const MAX_HOLDS_CHECKED = 10;

/**
 * Returns a hold whose taker can no longer commit, because a later holder has stamped its lane. One that was committed
 * is left for that holder's replay, which knows how much of it was used.
 */
async function settleIfDead(table: Table, { crawl }: Plan, hold: Hold): Promise<boolean> {
  const lane = await readLane(table, crawl.id, hold.hostKey);
  if (!lane || lane.fence <= hold.fence || lane.spentHold === holdName(hold)) return false;
  await settleHold(table, crawl, hold, 0);
  return true;
}

/** Whether nothing more will be fetched in this run, so that no waiting page has reason to wait. */
export async function isSpent(table: Table, run: RunName, maxPages: number): Promise<boolean> {
  const { taken, holds } = await readBudget(table, run);
  return taken >= maxPages && holds.length === 0;
}

/**
 * Takes up to `wanted.pages`. `spent` is final, since only a hold can give pages back; `busy` means that other hosts
 * hold the rest, and may yet return some.
 */
export async function holdPages(table: Table, plan: Plan, wanted: Hold): Promise<Hold | 'spent' | 'busy'> {
  const maxPages = plan.settings.max_pages;
  for (let tries = 0; ; tries++) {
    const { taken, holds } = await readBudget(table, plan.crawl);
    const own = holds.find((hold) => hold.hostKey === wanted.hostKey);
    // The last try was applied, and its answer lost.
    if (own?.fence === wanted.fence && own.serial === wanted.serial) return own;
    if (tries === MAX_TRIES) return 'busy';
    if (!own && taken < maxPages) {
      const hold = { ...wanted, pages: Math.min(wanted.pages, maxPages - taken) };
      if (await takeHold(table, plan.crawl, hold, maxPages)) return hold;
      continue;
    }
    if (holds.length === 0) return 'spent';
    const blocking = own ? [own] : holds.slice(0, MAX_HOLDS_CHECKED);
    if (!(await Promise.all(blocking.map((hold) => settleIfDead(table, plan, hold)))).includes(true)) return 'busy';
  }
}
