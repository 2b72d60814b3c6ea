/**
 * A straggler is a request that its batch has stopped waiting for, so that a page which drips holds up one connection
 * and no more. Its row stays queued and in the frontier, and its outcome goes into a later batch of the same turn.
 */
import type { HostContext } from '../../host/context.ts';
import type { TimeSlice } from '../../host/politeness.ts';
import type { PageRow } from '../../store/crawl/pages.ts';
import type { FetchOutcome } from '../fetch-outcome.ts';

/** A request that has been started. */
export interface Flight {
  kind: 'flight';
  outcome: Promise<FetchOutcome>;
  hasLanded: boolean;
  /** Never rejects. */
  landed: Promise<unknown>;
}

/** By URL. */
export type Stragglers = Map<string, Flight>;

export function flightOf(outcome: Promise<FetchOutcome>): Flight {
  const landed = Promise.allSettled([outcome]).then(() => (flight.hasLanded = true));
  const flight: Flight = { kind: 'flight', outcome, hasLanded: false, landed };
  return flight;
}

export const landedUrls = (stragglers: Stragglers): string[] =>
  [...stragglers].flatMap(([url, flight]) => (flight.hasLanded ? url : []));

export interface Waiting {
  slice: TimeSlice;
  stragglers: Stragglers;
  /** Whether the lane has URLs besides those in flight, or may get some from the outcomes that are in. */
  hasOtherWork(): boolean;
  /** False while the batch must see its pages through, as it must those in the browser. */
  mayLeave(): boolean;
}

/** Waits for all flights, or until the last few are so slow that the host's other connections should go on. */
async function awaitFlights({ runtime, politeness }: HostContext, flights: Flight[], waiting: Waiting): Promise<void> {
  const { slice, stragglers } = waiting;
  for (;;) {
    const flying = flights.filter((flight) => !flight.hasLanded);
    if (flying.length === 0) return;
    const landed = new AbortController();
    // Without a reason, each abort would make an error and its stack trace.
    void Promise.race(flying.map((flight) => flight.landed)).then(() => landed.abort('landed'));
    await runtime.clock.sleep(2 * runtime.timing.pollMs, landed.signal);
    const isStuck = flying.every((flight) => !flight.hasLanded);
    const hasFreeConnection = flying.length + stragglers.size < politeness.concurrency();
    if (!isStuck || !hasFreeConnection || !waiting.mayLeave()) continue;
    if (waiting.hasOtherWork() || slice.isShared || !(await slice.isOpen())) return;
  }
}

/**
 * Gives the outcomes of a batch's first rows, and notes its stragglers. A row that is still in flight goes to the end
 * of the frontier, unless no outcome follows it: then it keeps its place.
 */
export async function gatherOutcomes(
  context: HostContext,
  rows: PageRow[],
  started: (FetchOutcome | Flight)[],
  waiting: Waiting,
): Promise<FetchOutcome[]> {
  const { stragglers } = waiting;
  const earlier = new Set(stragglers.values());
  const flights = started.filter((each): each is Flight => each.kind === 'flight' && !earlier.has(each));
  await awaitFlights(context, flights, waiting);

  const isBehind = (each: FetchOutcome | Flight): boolean =>
    each.kind === 'flight' && (earlier.has(each) || !each.hasLanded);
  const count = started.findLastIndex((each) => !isBehind(each)) + 1;
  const outcomes = started.map((each, i): FetchOutcome | Promise<FetchOutcome> => {
    const { url, tries } = rows[i] as PageRow;
    if (each.kind !== 'flight') return each;
    if (!isBehind(each)) return each.outcome;
    stragglers.set(url, each);
    // Or the host's other connections would have to wait for it at the turn's end.
    context.turn.prolong(each.landed);
    return { kind: 'again', tries };
  });
  return Promise.all(outcomes.slice(0, count));
}
