/** Writes fetch outcomes into a pending batch: each page's row, versions and history, and the URLs that it leads to. */

import type { HostContext } from '../../host/context.ts';
import type { ReadPage } from '../../reader/reader.ts';
import { addRecord, type StoredContent } from '../../store/crawl/batches.ts';
import { hasVersion, isIndexed, isSitemap, type PageRow, withoutLastFetch } from '../../store/crawl/pages.ts';
import { type Ended, ended, type FetchOutcome, type Read } from '../fetch-outcome.ts';
import { type PendingBatch, rowOf, setRow } from '../pending-batch.ts';
import type { CrawlConfig } from '../policy/config.ts';
import { markDuplicates } from '../policy/duplicates.ts';
import { offersOfUnlisted } from '../policy/lastmod.ts';
import { followRedirect } from '../policy/redirects.ts';
import { withPlaceInSearch } from '../policy/removals.ts';
import { notesOfChange } from '../policy/revisit.ts';
import { offersOfSitemap } from '../policy/sitemaps.ts';
import { type Novelty, notePage } from '../policy/traps.ts';
import { wallMet, withWallsAlike } from '../policy/walls.ts';
import type { Finds } from './admit.ts';
import { noteLinks, offeredBy } from './links.ts';

/**
 * Counts the entries by which the frontier moves on. A first try that failed at the batch's end keeps its place, and so is repeated next:
 * otherwise a host that refuses each page once would give no good answer to end its back-off until all were tried.
 */
export function entriesUsed(rows: PageRow[], outcomes: FetchOutcome[]): number {
  const last = outcomes.length - 1;
  const outcome = outcomes[last];
  return outcome?.kind === 'again' && !rows[last]?.tries && !outcome.tries?.setAside ? last : outcomes.length;
}

const isGate = ({ wall }: ReadPage): boolean => wall?.kind === 'sign_in' || wall?.kind === 'consent';

/** Gives each of the first rows its outcome, and gathers the URLs that they lead to. */
export async function applyOutcomes(
  { context, config, novelty }: { context: HostContext; config: CrawlConfig; novelty: Novelty },
  pending: PendingBatch,
  rows: PageRow[],
  outcomes: FetchOutcome[],
): Promise<Finds> {
  const { backend, clock } = context.runtime;
  const { crawlId, host, notes } = pending.lane;
  const finds: Finds = { offers: [], pages: [] };
  const indexable: string[] = [];
  const used = entriesUsed(rows, outcomes);
  const othersWait = pending.lane.head + used < pending.lane.tail || outcomes.some(({ kind }) => kind === 'again');
  for (const [i, outcome] of withWallsAlike(notes, rows, outcomes, othersWait).entries()) {
    const { url } = rows[i] as PageRow;
    // An earlier outcome of this batch may have changed the row, by closing a redirect loop through it.
    const before = rowOf(pending, url) as PageRow;
    const row = rowAfter(pending, config, before, outcome);
    setRow(pending, row);
    if (row.status === 'queued' && i < used) pending.enqueued.push(url);
    if (outcome.kind === 'read' && row.content?.hash !== before.content?.hash) {
      row.dull = !novelty(`${crawlId} ${host}`, outcome.page.lineHashes) || undefined;
      notePage(notes, row, !row.dull);
    }
    if (row.status === 'fetched' && (outcome.kind === 'read' || outcome.kind === 'unchanged')) {
      if (isIndexed(row) && !row.held) indexable.push(url);
      if (outcome.kind === 'read') noteLinks(pending, row, outcome.page);
      finds.pages.push({ row, links: outcome.kind === 'read' ? offeredBy(outcome.page) : outcome.links });
    }
    // A gate's links may be the way through it.
    if (outcome.kind === 'read' && row.reason === 'wall' && !hasVersion(row) && isGate(outcome.page))
      finds.pages.push({ row, links: outcome.page.links });
    if (outcome.kind === 'relink') finds.pages.push({ row, links: outcome.links });
    if (isSitemap(row) && row.status !== 'queued') {
      const listed = outcome.kind === 'sitemap' ? offersOfSitemap(config, notes, row, outcome.sitemap) : [];
      finds.offers = finds.offers.concat(listed, await offersOfUnlisted(backend.blobs, pending, config, row, listed));
    }
    const target =
      row.status === 'redirected' && (await followRedirect(backend.table, pending, config, row, clock.now()));
    if (target) finds.offers.push(target);
  }
  await markDuplicates(backend.table, pending, indexable);
  return finds;
}

export const WITHHELD_MESSAGES = {
  noindex: 'The page asks not to be indexed.',
  soft_404: 'It answers as if it were there, and says that it is not.',
};

/** Whether it is a duplicate is decided afterwards, with the rest of its batch. */
function fetched(row: Omit<PageRow, 'status'>, at: number, httpStatus: number): PageRow {
  const { withheld } = row;
  const listing = withheld
    ? { reason: withheld, message: WITHHELD_MESSAGES[withheld], indexed: undefined }
    : { indexed: true };
  return {
    ...row,
    status: 'fetched',
    ...listing,
    gone: undefined,
    missing: undefined,
    announced: undefined,
    httpStatus,
    fetchedAt: at,
  };
}

function afterEnd(row: PageRow, outcome: Ended): PageRow {
  const { status, reason, message, httpStatus, contentType, at } = outcome;
  return {
    ...withoutLastFetch(row),
    status,
    reason,
    message,
    httpStatus,
    contentType,
    fetchedAt: at ?? row.fetchedAt,
  };
}

/** Why a readable answer must not replace what the page had. */
function doubtOf(row: PageRow, page: ReadPage): string | undefined {
  if (page.hash === row.content?.hash) return undefined;
  if (page.looksBroken) return 'It answered with an error page.';
  if (!hasVersion(row)) return undefined;
  if (page.looksMissing) return 'It says that it is not there, but only a 404 or 410 removes a page.';
  // A page that was always a menu alone may lose an entry, but not half of itself.
  if (page.isBlank && page.characters * 2 < row.content.characters) return 'It answered with a blank page.';
  const isCutOff = !page.closed && !row.content.unclosed && page.characters < row.content.characters;
  return isCutOff ? 'Its answer seems to have been cut off.' : undefined;
}

function store(pending: PendingBatch, { page, at, readerMark }: Read, version: number): StoredContent {
  const { hash, stableHash, duplicateHash, title, mediaType, characters, records } = page;
  if (!records) throw new Error('A page with a new hash came without its records');
  const [response, text] = [addRecord(pending.file, records.response), addRecord(pending.file, records.text)];
  const traits = {
    hash,
    stableHash,
    likeness: duplicateHash,
    title,
    mediaType,
    fields: page.fields,
    characters,
    unclosed: !page.closed || undefined,
    readerMark,
  };
  return { blob: pending.file.blob, response, text, ...traits, version, run: pending.run, at };
}

function contentAfter(pending: PendingBatch, row: PageRow, outcome: Read): StoredContent {
  const old = row.content;
  const { page, readerMark } = outcome;
  if (old?.hash === page.hash && !old.damaged) {
    // A newer extractor may have other rules for what changes by itself.
    const stableHash = page.stableHash ?? (old.readerMark === readerMark ? old.stableHash : undefined);
    return { ...old, readerMark, stableHash };
  }
  // The page is the same, and is only read differently now or has lost its records.
  if (old && (outcome.sameAsStored || old.hash === page.hash))
    return { ...store(pending, outcome, old.version), run: old.run, at: old.at };
  return store(pending, outcome, page.looksMissing ? 0 : (old?.version ?? 0) + 1);
}

function afterRead(pending: PendingBatch, config: CrawlConfig, row: PageRow, outcome: Read): PageRow {
  const { page, at, httpStatus } = outcome;
  const wall = wallMet(config.settings, row, outcome);
  const doubt = wall ?? (outcome.sameAsStored ? undefined : doubtOf(row, page));
  if (doubt) {
    const message = hasVersion(row) ? `${doubt} Its last version stays.` : doubt;
    return afterEnd(row, ended(wall ? 'wall' : 'unreadable', message, { at, httpStatus }));
  }

  const content = contentAfter(pending, row, outcome);
  const before = hasVersion(row) ? { ...row.content, stableHash: outcome.storedStableHash } : undefined;
  const change = row.gone || !before ? 'added' : content.version > before.version ? 'changed' : undefined;
  if (change && pending.run > 1 && content.version > 0)
    pending.history.push({ url: row.url, run: pending.run, at, change, before, after: content });
  const next = fetched(
    {
      ...withoutLastFetch(row),
      content,
      ...outcome.validators,
      ...(change === 'changed' && notesOfChange(config, row)),
      gate: page.wall?.kind,
      withheld: page.noindex ? 'noindex' : content.version === 0 ? 'soft_404' : undefined,
      language: page.language ?? undefined,
      canonical: page.canonical && page.canonical !== row.url ? page.canonical : undefined,
      rendered: outcome.rendered,
      selectors: outcome.selectorMarks,
    },
    at,
    httpStatus,
  );
  return { ...next, message: next.message ?? outcome.message };
}

function afterOutcome(pending: PendingBatch, config: CrawlConfig, row: PageRow, outcome: FetchOutcome): PageRow {
  switch (outcome.kind) {
    case 'again':
      return {
        ...row,
        tries: outcome.tries,
        ...(outcome.damaged && row.content && { content: { ...row.content, damaged: true } }),
        secondLook: outcome.secondLook ?? row.secondLook,
        ...(outcome.via && { via: outcome.via, bounces: (row.bounces ?? 0) + 1 }),
      };
    case 'relink':
      return { ...row, relink: undefined };
    case 'sitemap':
      return { ...withoutLastFetch(row), status: 'fetched', message: outcome.sitemap.problem };
    case 'redirect': {
      const { httpStatus, to, at, cookieMark } = outcome;
      return {
        ...withoutLastFetch(row),
        status: 'redirected',
        httpStatus,
        redirectTo: to,
        fetchedAt: at,
        cookieMark,
      };
    }
    case 'unchanged':
      return fetched(withoutLastFetch(row), outcome.at, 304);
    case 'ended':
      return afterEnd(row, outcome);
    case 'read':
      return afterRead(pending, config, row, outcome);
  }
}

/** Gives a row as an outcome leaves it, and notes any change in its history. Whatever goes wrong, it keeps the content that it had. */
export function rowAfter(pending: PendingBatch, config: CrawlConfig, row: PageRow, outcome: FetchOutcome): PageRow {
  const after = afterOutcome(pending, config, row, outcome);
  const isFinal = outcome.kind !== 'again' && outcome.kind !== 'relink';
  return isFinal ? withPlaceInSearch(pending, config.settings, row, after) : after;
}
