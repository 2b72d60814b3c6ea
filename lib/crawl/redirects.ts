/** A redirect is never followed in place: its target is a page of its own, with its own robots.txt and its own host's budget. */
import type { Table } from '../backend/table.ts';
import type { Offer } from '../store/inbox.ts';
import type { PageRow } from '../store/pages.ts';
import { hostOf } from '../web/url.ts';
import { type Draft, loadRows, rowOf, setRow } from './draft.ts';
import type { Plan } from './plan.ts';
import { widensScope } from './scope.ts';

export const MAX_REDIRECTS = 20;

/** The pages of the loop that `start` closes, if it closes one. */
async function loopThrough(table: Table, draft: Draft, start: PageRow): Promise<PageRow[] | undefined> {
  const chain = [start];
  for (let next = start.redirectTo; next && chain.length <= MAX_REDIRECTS; ) {
    if (next === start.url) return chain;
    await loadRows(table, draft, [next]);
    const row = rowOf(draft, next);
    if (row?.status !== 'redirected') return undefined;
    chain.push(row);
    next = row.redirectTo;
  }
  return undefined;
}

function fail(draft: Draft, row: PageRow, message: string): undefined {
  setRow(draft, { ...row, status: 'failed', reason: 'redirect_loop', message });
}

/** `row` is redirected, and in the draft. Gives the offer of its target, where that is to be followed. */
export async function followRedirect(table: Table, draft: Draft, plan: Plan, row: PageRow): Promise<Offer | undefined> {
  const { url, depth, redirectTo: to } = row;
  if (to === undefined)
    return void setRow(draft, { ...row, message: 'It redirects to something that is no http or https URL.' });
  const hops = (row.hops ?? 0) + 1;
  if (hops > MAX_REDIRECTS) return fail(draft, row, `It is one of more than ${MAX_REDIRECTS} redirects in a row.`);

  const loop = await loopThrough(table, draft, row);
  if (loop) {
    const own = loop.filter((member) => hostOf(member.url) === draft.lane.host);
    for (const member of own) fail(draft, member, 'Its redirects lead back to it.');
    return undefined;
  }

  // A redirect adds no depth, so the pages at depth 0 are the seeds and wherever they lead.
  const exclusion = depth === 0 ? plan.scope.seedExclusion(to) : plan.scope.exclusion(to);
  setRow(draft, { ...row, message: exclusion && `Its target ${to} is not followed. ${exclusion.message}` });
  if (exclusion) return undefined;
  if (depth === 0 && widensScope(plan.settings, { from: url, to })) draft.seedRedirects.push({ from: url, to });
  return { url: to, depth, parent: url, hops };
}
