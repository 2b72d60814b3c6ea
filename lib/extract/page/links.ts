import { percentEncodeAfterEncoding } from '@exodus/bytes/whatwg.js';
import { routeOf, withRouteOf } from '../../web/url/hash-routes.ts';
import { normaliseUrl } from '../../web/url/normalise.ts';

export const MAX_LINKS = 10_000;
/** A refresh that waits longer gives time to read the page, so it is only a link. */
const MAX_REDIRECT_DELAY_SECONDS = 1;
const MAX_BASE_CHARS = 2048;

export interface Refresh {
  url: string;
  isImmediate: boolean;
}

/** The address that a page's relative links start from. */
export function baseUrlOf(href: string | undefined, pageUrl: string): string {
  const base = href === undefined ? null : URL.parse(href, pageUrl);
  return base && /^https?:$/.test(base.protocol) && base.href.length <= MAX_BASE_CHARS ? base.href : pageUrl;
}

/** The first `MAX_LINKS` distinct pages among `hrefs`. A hash route makes a page where `isRoute` says so. */
export function resolveLinks(hrefs: string[], base: string, isRoute?: (href: string) => boolean): string[] {
  const tried = new Set(['']);
  const isOnRoute = routeOf(base) !== '';
  const links = new Set<string>();
  for (const href of hrefs) {
    const [target, fragment] = splitFragment(href);
    const route = fragment && routeOf(href) && isRoute?.(href) ? routeOf(href) : '';
    // From a route, `#/` leads to the page without one.
    const leavesRoute = isOnRoute && /^#!?\//.test(href);
    // One lookup for both the test and the addition: a page can have tens of thousands of links.
    const isRepeat = tried.size === tried.add(target + route).size;
    if (isRepeat && !leavesRoute) continue;
    const url = normaliseUrl(target, base);
    if (url && links.add(withRouteOf(route, url)).size === MAX_LINKS) break;
  }
  return [...links];
}

export function splitFragment(href: string): [target: string, fragment: string] {
  const trimmed = href.trim();
  const hash = trimmed.indexOf('#');
  return hash < 0 ? [trimmed, ''] : [trimmed.slice(0, hash), trimmed.slice(hash)];
}

/** Reads `5; url='next.html'` as the HTML standard does. With no address, it reloads `pageUrl`. */
export function parseRefresh(content: string, base: string, pageUrl = base): Refresh | undefined {
  const match = /^\s*([\d.]+)(?=[\s;,]|$)\s*[;,]?\s*(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))/is.exec(content);
  const href = match?.[2] ?? match?.[3] ?? match?.[4];
  const isImmediate = Number.parseInt(`0${match?.[1]}`, 10) <= MAX_REDIRECT_DELAY_SECONDS;
  const url = href ? resolveLinks([href], base)[0] : match && isImmediate && normaliseUrl(pageUrl);
  return url ? { url, isImmediate } : undefined;
}

/** Escapes a link's query in its page's encoding, as browsers do: the servers of old sites understand no other. */
export function encodeQuery(href: string, encoding: string): string {
  if (encoding.startsWith('utf-')) return href;
  return href.replace(/^([^?#]*\?)([^#]*)/, (_, path: string, query: string) =>
    /[^ -~]/.test(query)
      ? path + percentEncodeAfterEncoding(encoding, query.trimEnd().replace(/[\t\n]/g, ''), ' "#\'<>')
      : path + query,
  );
}
