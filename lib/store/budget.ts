/** A run's page budget: how much of `max_pages` is taken, and which hosts hold some of that for a batch under way. */
import type { Condition, Key, Table } from '../backend/table.ts';
import { crawlPartition } from './crawls.ts';

export type RunName = { id: string; run: number };

/** No two holds are alike: a holder numbers its own, and holders differ by fence. */
export type Hold = { hostKey: string; fence: number; serial: number; pages: number };

export interface Budget {
  /** Fetched or held. */
  taken: number;
  holds: Hold[];
}

const HOLD = 'h';
const keyOf = (run: RunName): Key => ({ pk: crawlPartition(run.id), sk: `budget#${run.run}` });

export const holdName = (hold: Hold): string => `${hold.fence}.${hold.serial}.${hold.pages}`;

export async function readBudget(table: Table, run: RunName): Promise<Budget> {
  const item = await table.get(keyOf(run));
  const holds = Object.entries(item ?? {})
    .filter(([attribute]) => attribute.startsWith(HOLD))
    .map(([attribute, name]): Hold => {
      const [fence = 0, serial = 0, pages = 0] = String(name).split('.').map(Number);
      return { hostKey: attribute.slice(HOLD.length), fence, serial, pages };
    });
  return { taken: Number(item?.taken ?? 0), holds };
}

/** False where the budget has no room for it, or the host has a hold already. */
export async function takeHold(table: Table, run: RunName, hold: Hold, maxPages: number): Promise<boolean> {
  const attribute = HOLD + hold.hostKey;
  const room: Condition = {
    any: [{ absent: 'taken' }, { attribute: 'taken', is: '<=', value: maxPages - hold.pages }],
  };
  const change = { set: { [attribute]: holdName(hold) }, add: { taken: hold.pages } };
  return Boolean(await table.update(keyOf(run), change, { all: [{ absent: attribute }, room] }));
}

/** Returns what the hold did not use. It takes effect once, however often it is called. */
export async function settleHold(table: Table, run: RunName, hold: Hold, used: number): Promise<void> {
  const attribute = HOLD + hold.hostKey;
  const change = { set: { [attribute]: undefined }, add: { taken: used - hold.pages } };
  await table.update(keyOf(run), change, { attribute, is: '=', value: holdName(hold) });
}
