import { type Cookie, parseSetCookie } from './cookies-parse.ts';

/**
 * Of the jar as JSON, which is longer than any header made from it. Servers refuse a header of about 8,190 bytes,
 * and the jar is written with every commit of its host.
 */
export const MAX_JAR_BYTES = 7900;
/** Of one answer. Browsers keep no more than this for a whole domain. */
const MAX_SET_COOKIES = 180;

/** The cookies of one host, oldest first. */
export type CookieJar = Cookie[];

/** Takes the `Set-Cookie` headers of an answer from `url`. An empty jar is undefined. */
export function storeCookies(
  jar: CookieJar | undefined,
  url: string,
  setCookies: string[],
  now: number,
): CookieJar | undefined {
  if (setCookies.length === 0) return jar;
  const from = new URL(url);
  const cookies = (jar ?? []).filter((cookie) => isLive(cookie, now));
  for (const header of setCookies.slice(0, MAX_SET_COOKIES)) {
    const cookie = parseSetCookie(header, from, now);
    if (!cookie || sizeOf(cookie) >= MAX_JAR_BYTES) continue;
    const at = cookies.findIndex(({ name, path }) => name === cookie.name && path === cookie.path);
    cookies[at < 0 ? cookies.length : at] = cookie;
  }
  const kept = withinLimit(cookies.filter((cookie) => isLive(cookie, now)));
  return kept.length > 0 ? kept : undefined;
}

/**
 * A browser drops the oldest, which on a site that sets a cookie for each page viewed is the session. Here the oldest
 * keep half of the jar, and the newest the rest, so that a gate met late in a crawl still passes.
 */
function withinLimit(cookies: Cookie[]): Cookie[] {
  const kept = new Set<Cookie>();
  let bytes = 1;
  function keep(candidates: Cookie[], maxBytes: number): void {
    for (const cookie of candidates) {
      const size = sizeOf(cookie);
      if (kept.has(cookie) || bytes + size > maxBytes) continue;
      kept.add(cookie);
      bytes += size;
    }
  }
  // Of a family such as `viewed_1`, `viewed_2`, only the newest competes with the cookies that are one of a kind.
  const newestOfFamily = new Set(new Map(cookies.map((cookie) => [familyOf(cookie), cookie])).values());
  const distinct = cookies.filter((cookie) => newestOfFamily.has(cookie));
  keep(distinct.slice(0, 1), MAX_JAR_BYTES);
  keep(distinct, MAX_JAR_BYTES / 2);
  keep(distinct.toReversed(), MAX_JAR_BYTES);
  keep(cookies.toReversed(), MAX_JAR_BYTES);
  return cookies.filter((cookie) => kept.has(cookie));
}

function familyOf({ name }: Cookie): string {
  return name.replace(/\d+/g, '0');
}

function sizeOf(cookie: Cookie): number {
  return Buffer.byteLength(JSON.stringify(cookie)) + 1;
}

/** RFC 6265, section 5.4: longer paths first, then older cookies. */
export function cookieHeader(jar: CookieJar | undefined, url: string, now: number): string | undefined {
  if (!jar) return undefined;
  const { protocol, pathname } = new URL(url);
  const pairs = jar
    .filter((cookie) => isLive(cookie, now) && pathMatches(pathname, cookie.path))
    .filter(({ secure }) => !secure || protocol === 'https:')
    .sort((a, b) => b.path.length - a.path.length)
    .map(({ name, value }) => (name ? `${name}=${value}` : value));
  return pairs.join('; ') || undefined;
}

function isLive({ expiresAt }: Cookie, now: number): boolean {
  return expiresAt === undefined || expiresAt > now;
}

function pathMatches(requested: string, path: string): boolean {
  return requested === path || requested.startsWith(path.endsWith('/') ? path : `${path}/`);
}
