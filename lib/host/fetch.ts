/**
 * The one polite fetch, for crawls, monitors and single pages alike: robots.txt, the host's delay, cookies, the request,
 * the retry rule, reading and rendering. It follows no redirect, since the target may be another host's to fetch.
 */

import type { CrawlSettings, Wall } from '../model.ts';
import type { ReadAs, Reading, Readings, ReadRequest } from '../reader/reader.ts';
import type { RobotsRefusal } from '../store/host/robots.ts';
import type { Tries } from '../store/host/tries.ts';
import { type CookieJar, cookieHeader, mergeCookies, storeCookies } from '../web/http/cookies.ts';
import { headersOf } from '../web/http/headers.ts';
import type { WebRequest, WebResponse } from '../web/http/messages.ts';
import { describeWall, wallInHeaders } from '../web/http/wall.ts';
import type { Robots } from '../web/robots/robots-txt.ts';
import { withoutRoute } from '../web/url/hash-routes.ts';
import type { HostContext } from './context.ts';
import type { TimeSlice } from './politeness.ts';
import { type Answer, BUSY_BROWSER, describeStatus, describeTries, nextTry, troubleOf } from './retries.ts';

const REDIRECT_STATUSES = new Set([300, 301, 302, 303, 307, 308]);
/** Walls come with these too. A 401 says as much by itself, and a 404 or 410 matters only where there is a version to lose. */
const REFUSALS = [403, 429, 503];
const REFUSALS_AND_REMOVALS = [...REFUSALS, 404, 410];

export interface PageFetch<As extends ReadAs> {
  /** What is asked for. It differs from `read.url` while a site insists on a session id. */
  url: string;
  read: Omit<ReadRequest<As>, 'at' | 'response' | 'renderedHtml'>;
  body: Pick<WebRequest, 'maxBytes' | 'truncate' | 'wants'>;
  /** When the job's run began. A robots.txt that failed before then is asked for again. */
  since: number;
  tries?: Tries;
  /** The user's own, by origin. */
  headers: CrawlSettings['headers'];
  /** Make it a conditional GET. */
  conditions?: Record<string, string>;
  /** Its `cookies` are replaced as soon as an answer sets one, whatever the status. The caller stores them. */
  session: { cookies?: CookieJar };
  /** Whether a page that sets a cookie and then reloads itself counts as a redirect, and so is asked for again. */
  mayBeGate: boolean;
  /** Another page's redirect led here, so even a sign-in page at its own address is a wall. */
  isRedirected?: boolean;
  browser: {
    /** Pages with the same name share their scripts and data, within one turn. */
    cacheName: string;
    isNeeded(unrendered: Readings[As]): boolean;
    /** Whether the page is worth keeping as it was served, should the browser fail. */
    isOptional(unrendered: Readings[As]): boolean;
    onStart?(rendering: Promise<unknown>): void;
  };
  /** Asked once robots.txt has allowed the request. False puts it off. */
  mayStart?(): Promise<boolean>;
}

export interface FetchFailure {
  kind: 'failed';
  reason: string;
  message: string;
  at: number;
  httpStatus?: number;
  contentType?: string;
}

export interface FetchedPage<As extends ReadAs> {
  kind: 'read';
  reading: Readings[As];
  response: WebResponse;
  at: number;
  rendered?: boolean;
  /** Why it was read without the browser that it seemed to need. */
  browserFailure?: string;
  /** It was still growing when the browser stopped scrolling it. */
  isEndless?: boolean;
}

/** The answer stands in place of the content, and says nothing of what the address holds at other times. */
export interface Walled<As extends ReadAs> {
  kind: 'wall';
  wall: Wall;
  message: string;
  at: number;
  httpStatus: number;
  /** The wall itself, where it was read as a page. */
  page?: FetchedPage<As>;
}

export type FetchResult<As extends ReadAs> =
  | FetchedPage<As>
  | Walled<As>
  | { kind: 'not_modified'; at: number }
  /** By a status, a refresh or a script. `location` is not yet resolved. */
  | { kind: 'redirect'; location: string; httpStatus: number; at: number; sentCookies: string | undefined }
  | { kind: 'retry'; tries: Tries }
  /** The turn ended under it. That uses up no try. */
  | { kind: 'interrupted' }
  | FetchFailure;

/** `robots` are the origin's rules, where they are known by now. */
export type FetchStart<As extends ReadAs> =
  /** `answer` settles when the body has arrived, and `result` when it has been read. */
  | { kind: 'started'; robots: Robots; answer: Promise<Answer>; result: Promise<FetchResult<As>> }
  | { kind: 'forbidden'; robots?: Robots; refusal: RobotsRefusal }
  /** There is no room for it in this slice, whose `resumeAt` may say when there will be. */
  | { kind: 'later'; robots?: Robots };

/** A request that has been answered. */
interface Exchange<As extends ReadAs> {
  context: HostContext;
  fetch: PageFetch<As>;
  robots: Robots;
  sentCookies: string | undefined;
  at: number;
}

function failed(reason: string, message: string, answer: Answer, at: number): FetchFailure {
  const contentType = answer.contentType?.split(';', 1)[0]?.trim().toLowerCase().slice(0, 100);
  return { kind: 'failed', reason, message, at, httpStatus: answer.status, contentType };
}

/** Describes an answer that brought no page. */
export function failureOf(answer: Answer, tries: Tries | undefined, at: number): FetchFailure {
  if (answer.kind === 'failure') return failed(answer.reason, answer.message + describeTries(tries), answer, at);
  const message = `The server answered ${describeStatus(answer)}.${describeTries(tries)}`;
  return failed(`http_${answer.status}`, message, answer, at);
}

function redirect<As extends ReadAs>(exchange: Exchange<As>, response: WebResponse, location: string): FetchResult<As> {
  return {
    kind: 'redirect',
    location,
    httpStatus: response.status,
    at: exchange.at,
    sentCookies: exchange.sentCookies,
  };
}

function walled<As extends ReadAs>({ at }: Exchange<As>, { status }: WebResponse, wall: Wall): Walled<As> {
  return { kind: 'wall', wall, message: describeWall(wall), at, httpStatus: status };
}

const wallOf = (reading: Reading): Wall | undefined => ('wall' in reading && reading.wall) || undefined;

function unlessWalled<As extends ReadAs>(exchange: Exchange<As>, page: FetchedPage<As>): FetchResult<As> {
  const wall = wallOf(page.reading);
  if (!wall || (wall.atOwnAddress && !exchange.fetch.isRedirected)) return page;
  return { ...walled(exchange, page.response, wall), page };
}

/** Tells an error from a wall that is served as one. */
async function readError<As extends ReadAs>(exchange: Exchange<As>, response: WebResponse): Promise<FetchResult<As>> {
  const { context, fetch, at } = exchange;
  const failure = failureOf(response, fetch.tries, at);
  if (response.body.length === 0 || fetch.read.as === 'sitemap') return failure;
  const page = await context.reader.read({ as: 'page', url: fetch.read.url, at, response });
  return page.kind === 'page' && page.wall && !page.looksMissing ? walled(exchange, response, page.wall) : failure;
}

async function read<As extends ReadAs>(
  exchange: Exchange<As>,
  response: WebResponse,
  renderedHtml?: string,
): Promise<FetchResult<As>> {
  const { context, fetch, at } = exchange;
  const reading = (await context.reader.read({ ...fetch.read, at, response, renderedHtml })) as Reading<As>;
  if (reading.kind === 'refused') return failed(reading.reason, reading.message, response, at);
  const refreshTo = 'refreshTo' in reading ? reading.refreshTo : null;
  if (refreshTo) {
    // A page that reloads itself is read as it is, unless it is a gate.
    const isGate = fetch.mayBeGate && cookieHeader(fetch.session.cookies, fetch.url, at) !== exchange.sentCookies;
    if (refreshTo !== withoutRoute(fetch.read.url) || isGate) return redirect(exchange, response, refreshTo);
  }
  const page: FetchedPage<As> = { kind: 'read', reading, response, at };
  if (renderedHtml !== undefined) return unlessWalled(exchange, { ...page, rendered: true });
  // A service's bot check is the site's answer to crawlers, so the browser is not set to pass it.
  if (wallOf(reading)?.service || !fetch.browser.isNeeded(reading)) return unlessWalled(exchange, page);
  const rendering = render(exchange, page);
  fetch.browser.onStart?.(rendering);
  return rendering;
}

async function render<As extends ReadAs>(exchange: Exchange<As>, page: FetchedPage<As>): Promise<FetchResult<As>> {
  const { context, fetch, robots, at } = exchange;
  const { renderer, turn, runtime } = context;
  const { response } = page;
  const { url } = fetch;
  const served = { url, body: response.body, contentType: response.contentType, maxBytes: fetch.body.maxBytes };
  const session = { headers: fetch.headers, cookie: cookieHeader(fetch.session.cookies, url, at) };
  const cacheKey = `${fetch.browser.cacheName} ${turn.subject} ${turn.fence}`;
  // What loads below an article is the next one.
  const scrolls = fetch.read.as !== 'article';
  const result = await renderer.render({ ...served, ...session, robots, cacheKey, scrolls }, turn.ending);

  if (result.kind === 'html') {
    const drawn = await read(exchange, response, result.html);
    return drawn.kind === 'read' && result.isEndless ? { ...drawn, isEndless: true } : drawn;
  }
  if (result.kind === 'redirect') return redirect(exchange, response, result.to);
  if (result.kind === 'busy') {
    if (turn.ending.aborted) return { kind: 'interrupted' };
    const tries = nextTry(BUSY_BROWSER, fetch.tries, runtime.clock.now());
    if (tries) return { kind: 'retry', tries };
  }
  if (fetch.browser.isOptional(page.reading))
    return unlessWalled(exchange, { ...page, browserFailure: result.message });
  return failed(result.kind === 'busy' ? 'render' : result.reason, result.message, response, at);
}

async function interpret<As extends ReadAs>(exchange: Exchange<As>, answer: Answer): Promise<FetchResult<As>> {
  const { fetch, at } = exchange;
  if (answer.kind === 'failure' && answer.reason === 'aborted') return { kind: 'interrupted' };
  // Before the retry rule, since a gate may send its cookie with a 503.
  const setCookies = answer.kind === 'response' ? headersOf(answer, 'set-cookie') : [];
  if (setCookies.length > 0) fetch.session.cookies = storeCookies(fetch.session.cookies, fetch.url, setCookies, at);

  const wall = answer.kind === 'response' && wallInHeaders(answer);
  if (wall) return walled(exchange, answer, wall);
  const trouble = troubleOf(answer, at);
  const tries = trouble && nextTry(trouble, fetch.tries, at);
  if (tries) return { kind: 'retry', tries };
  if (answer.kind === 'failure') return failureOf(answer, fetch.tries, at);
  if (REDIRECT_STATUSES.has(answer.status) && answer.location !== null)
    return redirect(exchange, answer, answer.location);
  if (answer.status === 304 && fetch.conditions) return { kind: 'not_modified', at };
  if (answer.status < 200 || answer.status > 299) return readError(exchange, answer);
  return read(exchange, answer);
}

/** Starts one request when robots.txt and the host's budget allow. It returns then, so that fetching can overlap parsing. */
export async function startFetch<As extends ReadAs>(
  context: HostContext,
  fetch: PageFetch<As>,
  slice: TimeSlice,
): Promise<FetchStart<As>> {
  const { clock } = context.runtime;
  const { url } = fetch;
  const verdict = await context.robots.check(url, fetch.since, slice);
  if (!verdict) return { kind: 'later' };
  if (verdict.refusal) return { kind: 'forbidden', ...verdict };
  const { robots } = verdict;
  if (fetch.mayStart && !(await fetch.mayStart())) return { kind: 'later', robots };

  let sentCookies: string | undefined;
  // Called when the request's moment has come, so that it has the cookies of the answer before it.
  function buildRequest(): WebRequest {
    sentCookies = cookieHeader(fetch.session.cookies, url, clock.now());
    const given = fetch.headers[new URL(url).origin];
    const cookie = mergeCookies(given?.cookie, sentCookies);
    const errorPages = fetch.read.knownHash ? REFUSALS_AND_REMOVALS : REFUSALS;
    return { url, ...fetch.body, errorPages, headers: { ...given, ...(cookie && { cookie }), ...fetch.conditions } };
  }
  const started = await context.politeness.start(buildRequest, slice, fetch.tries);
  if (!started) return { kind: 'later', robots };
  const { answer } = started;
  const result = answer.then((answered) =>
    interpret({ context, fetch, robots, sentCookies, at: clock.now() }, answered),
  );
  return { kind: 'started', robots, answer, result };
}
