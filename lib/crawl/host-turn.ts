/** A host's turn: rounds in which each job on its roster has one step, so that a small job never waits for a large one. */
import type { Turn } from '../jobs/turn.ts';
import { readCrawls } from '../store/crawls.ts';
import { leaveRoster, type RosterEntry, readRoster } from '../store/roster.ts';
import type { CrawlTools, HostContext } from './context.ts';
import { type Lane, openLane, restLane } from './lane.ts';
import { stepLane } from './lane-step.ts';
import { createPace, type Limits, type Slot } from './pace.ts';
import type { Plan } from './plan.ts';
import { createRobotsGate } from './robots-gate.ts';

const PUBLIC_MIN_DELAY_MS = 100;

/** A job that has nothing to plan is an errand, or of a crawl that is gone. */
type Planned = { entry: RosterEntry; plan?: Plan };

async function planJobs({ runtime, plans }: HostContext, roster: RosterEntry[]): Promise<Planned[]> {
  const ids = roster.flatMap(({ job }) => (job.kind === 'crawl' ? [job.crawlId] : []));
  const crawls = (await readCrawls(runtime.backend.table, ids)).filter((crawl) => crawl !== undefined);
  const byId = new Map((await Promise.all(crawls.map(plans))).map((plan) => [plan.crawl.id, plan]));
  return roster.map((entry) => ({ entry, plan: entry.job.kind === 'crawl' ? byId.get(entry.job.crawlId) : undefined }));
}

/** A crawl's settings promise what the host sees, whoever else fetches from it. So the strictest of them hold for all. */
async function strictestLimits({ operator, web, host }: HostContext, jobs: Planned[]): Promise<Limits> {
  const delays = jobs.map(({ entry: { job }, plan }) =>
    job.kind === 'robots' ? job.delayMs : (plan?.settings.crawl_delay_ms ?? 0),
  );
  const concurrency = Math.min(...jobs.map(({ plan }) => plan?.settings.host_concurrency ?? 1));
  const asked = Math.max(...delays);
  const isExempt = async (): Promise<boolean> => asked >= PUBLIC_MIN_DELAY_MS || (await web.isPrivate(host));
  const lowest = operator.minDelayMs ?? ((await isExempt()) ? 0 : PUBLIC_MIN_DELAY_MS);
  return { delayMs: Math.max(asked, lowest), concurrency };
}

function createSlot({ runtime, turn, host }: HostContext, jobs: Planned[]): Slot {
  const { backend, clock, timing } = runtime;
  let checkedAt = clock.now();
  let open = true;
  return {
    lengthMs: jobs.length > 1 ? Math.min(timing.batchMs, 2 * timing.pollMs) : timing.batchMs,
    async isOpen() {
      if (!open || clock.now() - checkedAt < timing.pollMs) return open;
      open = !(await turn.woken()) || (await readRoster(backend.table, host)).length <= jobs.length;
      checkedAt = clock.now();
      return open;
    },
  };
}

async function stepJob(
  context: HostContext,
  lanes: Map<string, Lane>,
  { entry, plan }: Planned,
  slot: Slot,
): Promise<number | 'done'> {
  const { job } = entry;
  if (job.kind === 'robots') {
    return (await context.robots.hop(job.url, job.since, slot))
      ? 'done'
      : (slot.resumeAt ?? context.runtime.clock.now());
  }
  if (!plan) return 'done';
  const lane = lanes.get(job.crawlId) ?? (await openLane(context, job.crawlId));
  lanes.set(job.crawlId, lane);
  return stepLane(context, lane, plan, slot);
}

/** Gives when the next round is due, or undefined where the roster is empty. */
async function playRound(context: HostContext, lanes: Map<string, Lane>): Promise<number | undefined> {
  const { runtime, turn, host, pace } = context;
  const { table } = runtime.backend;
  await turn.listen();
  const roster = await readRoster(table, host);
  if (roster.length === 0) return undefined;
  const jobs = await planJobs(context, roster);
  pace.setLimits(await strictestLimits(context, jobs));

  // A turn may end in mid-round, so the next round starts where the last one stopped.
  const first = Math.max(
    0,
    jobs.findIndex(({ entry }) => entry.sk > String(turn.memo.lastJob ?? '')),
  );
  let dueAt = Infinity;
  for (const job of [...jobs.slice(first), ...jobs.slice(0, first)]) {
    if (turn.ending.aborted) return runtime.clock.now();
    const slot = createSlot(context, jobs);
    const next = await stepJob(context, lanes, job, slot);
    if (next === 'done') await leaveRoster(table, host, job.entry);
    // Only a job that got its go is passed: under a long delay, one request is all that a round has room for.
    if (slot.started) turn.memo.lastJob = job.entry.sk;
    dueAt = Math.min(dueAt, next === 'done' ? runtime.clock.now() : next);
  }
  return dueAt;
}

export async function takeHostTurn(tools: CrawlTools, turn: Turn, host: string): Promise<number | undefined> {
  const { runtime, web, reader } = tools;
  const { clock, timing } = runtime;
  const pace = createPace(runtime, web, turn);
  const context: HostContext = { ...tools, host, turn, pace, robots: createRobotsGate(runtime, turn, host, pace) };
  const lanes = new Map<string, Lane>();
  reader.warmUp();

  let dueAt: number | undefined;
  do {
    dueAt = await playRound(context, lanes);
    if (dueAt === undefined || dueAt - clock.now() > timing.maxSleepMs) break;
    if (dueAt > clock.now()) await clock.sleep(Math.min(dueAt - clock.now(), timing.pollMs), turn.ending);
    // The tick is too coarse for a short wait, so if the turn ends here the next one sleeps through the rest.
    dueAt = clock.now();
  } while (!turn.ending.aborted);

  for (const lane of lanes.values()) if (lane.record.unpublished) await restLane(context, lane);
  return dueAt;
}
