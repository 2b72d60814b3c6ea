/** A monitor's step in a host's turn. Only this worker fetches the host's links, so each article is fetched once. */
import type { HostContext } from '../crawl/context.ts';
import type { Slot } from '../crawl/pace.ts';
import { monitorSubject } from '../jobs/subjects.ts';
import { wake } from '../jobs/wake.ts';
import type { MonitorSettings } from '../model.ts';
import {
  dropErrand,
  type EntryList,
  type Errand,
  hasResult,
  isForList,
  type Outcome,
  plainUrlOf,
  readErrands,
  writeErrands,
  writeList,
  writeResult,
} from '../store/errands.ts';
import { readMonitor, type StoredMonitor } from '../store/monitors.ts';
import { addAliases } from '../store/stories.ts';
import { hostOf, normaliseUrl } from '../web/url.ts';
import { failed, fetchErrand } from './fetch.ts';
import { firstOfEachStory, linkNames, publisherTest, recall, rememberAsOther } from './identity.ts';
import { keepArticle } from './keep.ts';
import type { ReadList } from './read.ts';
import { sendErrands } from './send.ts';

const ERRANDS_A_STEP = 50;
const MAX_REDIRECTS = 10;
const MAX_WORDING_CHARACTERS = 5_000;

/** An article's errand outlives its run, so that even the slowest host gets to it, and a later run finds it stored. */
const MAX_ERRAND_AGE_MS = 24 * 3_600_000;

type Served = Outcome | { kind: 'onward'; errand: Errand };

const clipped = (text: string | null): string | null => text?.slice(0, MAX_WORDING_CHARACTERS).toWellFormed() ?? null;

function isWanted({ state, settings }: StoredMonitor, errand: Errand, now: number): boolean {
  if (state.run?.number === errand.run) return true;
  return errand.wants === 'article' && !settings.paused && now - errand.since < MAX_ERRAND_AGE_MS;
}

function listOf(settings: MonitorSettings, errand: Errand, { entries, siteUrl, warning }: ReadList): EntryList {
  if (errand.wants === 'live-list') return { entries, publishers: [], warning };
  const publishers = [
    ...new Set([errand.first, errand.url, siteUrl ?? errand.url].map((url) => new URL('/', url).href)),
  ];
  const isOwn = publisherTest(settings, publishers);
  return {
    entries: firstOfEachStory(entries.filter(({ url }) => isOwn(url))),
    publishers,
  };
}

function follow(settings: MonitorSettings, errand: Errand, location: string): Served {
  if (!normaliseUrl(location, errand.url)) return failed('It redirects to something that is no http or https URL.');
  if (errand.hops >= MAX_REDIRECTS) return failed(`It redirects more than ${MAX_REDIRECTS} times in a row.`);
  // Not normalised: a gate may insist on the session id that it has added.
  const { origin, pathname, search } = new URL(location, errand.url);
  const url = origin + pathname + search;
  if (errand.wants === 'article' && !publisherTest(settings, errand.publishers)(url))
    return failed(`It leaves the publisher for ${url}.`);
  return { kind: 'onward', errand: { ...errand, url, hops: errand.hops + 1, tries: undefined } };
}

/** Undefined where it has to wait for a later slot. */
async function serve(
  context: HostContext,
  settings: MonitorSettings,
  errand: Errand,
  slot: Slot,
): Promise<Served | undefined> {
  const { runtime, turn } = context;
  const { table, blobs } = runtime.backend;
  const url = plainUrlOf(errand);
  const [known] = errand.wants === 'article' ? await recall(table, [url]) : [];
  if (known?.kind === 'article' && errand.hops > 0) await addAliases(table, linkNames(errand.first), known.id);
  if (known)
    return known.kind === 'other' && errand.hops > 0 ? failed('It redirects to a page that is no article.') : known;

  const fetched = await fetchErrand(context, settings, errand, slot);
  turn.assertHeld();
  if (!fetched || fetched.kind === 'failed') return fetched;
  if (fetched.kind === 'again') return { kind: 'onward', errand: { ...errand, tries: fetched.tries } };
  if (fetched.kind === 'redirect') return follow(settings, errand, fetched.to);
  if (fetched.kind === 'read') {
    const { reading, at } = fetched;
    if (reading.kind === 'list')
      return { kind: 'list', blob: await writeList(blobs, errand, runtime.token(), listOf(settings, errand, reading)) };
    if (reading.isArticle) {
      const id = await keepArticle(runtime, errand, reading, at);
      const found = { title: clipped(reading.article.headline), excerpt: clipped(reading.article.description) };
      return {
        kind: 'article',
        id,
        ...(errand.wants === 'live' && { found, site: { name: clipped(reading.siteName), url } }),
      };
    }
  }
  if (errand.wants !== 'article') return failed('The page is no article.');
  await rememberAsOther(table, url);
  // A consent or login page may stand before an article for a while, so the link itself is tried again.
  return url === errand.first ? { kind: 'other' } : failed('It redirects to a page that is no article.');
}

async function settle(
  { runtime, host }: HostContext,
  settings: MonitorSettings,
  errand: Errand,
  served: Served,
): Promise<void> {
  const { table } = runtime.backend;
  if (served.kind === 'onward') {
    const next = { ...served.errand, token: runtime.token() };
    if (hostOf(next.url) === host) return writeErrands(table, [next]);
    await sendErrands(runtime, settings, [next]);
  } else {
    await writeResult(table, errand, served);
  }
  await dropErrand(table, errand);
}

/** Gives when it can go on, or `done` where the monitor has no errand here. `blocked` says why nothing may be asked. */
export async function serveErrands(
  context: HostContext,
  monitorId: string,
  slot: Slot,
  blocked?: string,
): Promise<number | 'done'> {
  const { runtime, host, turn } = context;
  const { backend, clock } = runtime;
  const errands = await readErrands(backend.table, monitorId, host, ERRANDS_A_STEP);
  // The last holder may have died between a result and the wake that tells of it.
  if (errands.length === 0 && turn.tookOver) await wake(runtime, [monitorSubject(monitorId)]);
  if (errands.length === 0) return 'done';
  const monitor = await readMonitor(backend.table, monitorId);
  const urgency = (errand: Errand): number => (isForList(errand) ? -1 : (errand.tries?.notBefore ?? 0));
  let hasNews = false;
  for (const errand of errands.toSorted((a, b) => urgency(a) - urgency(b))) {
    if (turn.ending.aborted) break;
    if (!monitor || !isWanted(monitor, errand, clock.now())) {
      await dropErrand(backend.table, errand);
    } else if (await hasResult(backend.table, errand)) {
      hasNews = true;
      await dropErrand(backend.table, errand);
    } else {
      const served = blocked ? failed(blocked, false) : await serve(context, monitor.settings, errand, slot);
      if (!served) break;
      await settle(context, monitor.settings, errand, served);
      hasNews ||= served.kind !== 'onward';
    }
  }
  if (hasNews) await wake(runtime, [monitorSubject(monitorId)]);
  return slot.resumeAt ?? clock.now();
}
