/** Translates between a row of the frontier and the host's polite fetch: what to ask for, and what the result means. */

import { mayBeReadable } from '../../extract/page/media-type.ts';
import type { HostContext } from '../../host/context.ts';
import type { FetchedPage, FetchResult, PageFetch } from '../../host/fetch.ts';
import { canDoWithoutBrowser, needsBrowser } from '../../host/rendering.ts';
import type { LaneNotes } from '../../store/crawl/lanes.ts';
import { isLinkCheck, isSitemap, linkCheckUrl, type PageRow, type RowKind, targetOf } from '../../store/crawl/pages.ts';
import { conditionalHeaders, validatorsOf } from '../../web/http/conditional-get.ts';
import { cookieHeader } from '../../web/http/cookies.ts';
import { MAX_SITEMAP_BYTES } from '../../web/sitemap/parse.ts';
import { routeOf, routeSourceOf, withRouteOf } from '../../web/url/hash-routes.ts';
import { normaliseUrl } from '../../web/url/normalise.ts';
import { ended, endedBy, type FetchOutcome } from '../fetch-outcome.ts';
import type { CrawlConfig } from '../policy/config.ts';
import { cookieMark, MAX_BOUNCES } from '../policy/redirects.ts';
import { selectorMarks } from '../policy/selectors.ts';
import { hasCredentials, replacementOf } from '../policy/walls.ts';
import { hasOfferedLinks } from './admit.ts';
import { compareWithStored } from './compare.ts';
import { archivedLinks } from './links.ts';

/** A row that is being fetched, with all that bears on it. */
export interface RowFetch {
  context: HostContext;
  config: CrawlConfig;
  notes: LaneNotes;
  row: PageRow;
}

const requestUrlOf = (row: PageRow): string => row.via ?? targetOf(row).url;
const mayBounce = (row: PageRow): boolean => (row.bounces ?? 0) < MAX_BOUNCES;
const mayBeSitemap = (contentType: string | null): boolean => !/^\s*(?:audio|video|image)\//i.test(contentType ?? '');

function readAsOf({ config: { settings }, row }: RowFetch): PageFetch<RowKind>['read'] {
  const { kind, url } = targetOf(row);
  const known = row.content?.damaged ? undefined : row.content;
  return {
    as: kind,
    url,
    selectors: {
      contentSelector: settings.content_selector,
      ignoreSelectors: settings.ignore_selectors,
      fields: settings.fields,
    },
    isSignedIn: hasCredentials(settings, url),
    wantsStableHash: row.content && 'if_new',
    knownHash: known?.hash,
    knownStableHash: known?.stableHash,
    knownLinksHash: row.links?.hash,
    checksLinks: settings.check_links,
  };
}

/** Describes the fetch of a row. `onRender` hears of each rendering that it starts. */
export function fetchOf(asked: RowFetch, onRender: (rendering: Promise<unknown>) => void): PageFetch<RowKind> {
  const { config, notes, row } = asked;
  const { crawl, settings } = config;
  // A 304 would say too little about the others: a shell's data changes without it, and a new reader needs the body.
  const mayBeUnchanged =
    row.content?.readerMark === config.readerMark && !row.content?.damaged && !row.rendered && !row.gone;
  const { url } = targetOf(row);
  return {
    url: requestUrlOf(row),
    read: readAsOf(asked),
    body: isSitemap(row)
      ? { maxBytes: MAX_SITEMAP_BYTES, truncate: true, wants: mayBeSitemap }
      : { maxBytes: settings.max_bytes, wants: isLinkCheck(row) ? () => false : mayBeReadable },
    since: crawl.runStartedAt,
    tries: row.tries,
    headers: settings.headers,
    conditions: mayBeUnchanged ? conditionalHeaders(row) : undefined,
    session: notes,
    mayBeGate: mayBounce(row),
    browser: {
      cacheName: crawl.id,
      isNeeded: (reading) =>
        reading.kind === 'page' && !isLinkCheck(row) && needsBrowser(settings.render, url, reading),
      isOptional: (reading) =>
        reading.kind === 'page' && !row.rendered && canDoWithoutBrowser(settings.render, url, reading),
      onStart: onRender,
    },
  };
}

/** A redirect to the page itself is a gate, not a loop, where the next request would differ: by a cookie or a session id. */
function outcomeOfRedirect(
  { row, notes }: RowFetch,
  { location, httpStatus, at, sentCookies }: Extract<FetchResult<RowKind>, { kind: 'redirect' }>,
): FetchOutcome {
  const from = requestUrlOf(row);
  const plain = normaliseUrl(location, from);
  const to = plain && withRouteOf(routeSourceOf(from, location, httpStatus), plain);
  if (to === targetOf(row).url && mayBounce(row)) {
    const { origin, pathname, search } = new URL(location, from);
    const via = origin === new URL(to).origin ? origin + pathname + search + routeOf(to) : to;
    if (via !== from || cookieHeader(notes.cookies, via, at) !== sentCookies)
      return { kind: 'again', tries: row.tries, via };
  }
  return {
    kind: 'redirect',
    at,
    httpStatus,
    to: to && isLinkCheck(row) ? linkCheckUrl(to) : to,
    cookieMark: cookieMark(sentCookies),
  };
}

async function outcomeOfRead(asked: RowFetch, fetched: FetchedPage<RowKind>): Promise<FetchOutcome> {
  const { reading, response, at, rendered, browserFailure } = fetched;
  if (reading.kind === 'sitemap') return { kind: 'sitemap', sitemap: reading };
  const compared = await compareWithStored(asked, readAsOf(asked), fetched, reading);
  const { blobs } = asked.context.runtime.backend;
  return {
    kind: 'read',
    at,
    httpStatus: response.status,
    ...compared,
    // With no validators, the next run gives the browser another try.
    validators: browserFailure ? { etag: undefined, lastModified: undefined } : validatorsOf(response),
    readerMark: asked.config.readerMark,
    selectorMarks: selectorMarks(asked.config.settings, reading),
    replacement: compared.sameAsStored ? undefined : await replacementOf(blobs, asked.row, compared.page),
    rendered,
    message: fetched.isEndless
      ? 'It went on loading as it was scrolled, and was read as far as the limit.'
      : browserFailure && `Read without a browser. ${browserFailure}`,
  };
}

/** Says what the result of a row's fetch means for the crawl. */
export async function outcomeOf(asked: RowFetch, result: FetchResult<RowKind>): Promise<FetchOutcome> {
  const { context, config, row } = asked;
  // A check refuses every body, but an answer may have none.
  if (result.kind === 'read' && isLinkCheck(row)) return ended('content_type', 'It answers.', { at: result.at });
  switch (result.kind) {
    case 'interrupted':
      return { kind: 'again', tries: row.tries };
    case 'retry':
      return { kind: 'again', tries: result.tries };
    case 'failed':
      return endedBy(result);
    case 'wall':
      // A crawl knows more than one answer shows, and judges a wall that was read as it does any page.
      if (result.page) return outcomeOfRead(asked, result.page);
      return ended('wall', result.message, { at: result.at, httpStatus: result.httpStatus });
    case 'redirect':
      return outcomeOfRedirect(asked, result);
    case 'not_modified': {
      const links = hasOfferedLinks(config, row) ? [] : await archivedLinks(context, config, row);
      return links ? { kind: 'unchanged', at: result.at, links } : { kind: 'again', tries: row.tries, damaged: true };
    }
    case 'read':
      return outcomeOfRead(asked, result);
  }
}
