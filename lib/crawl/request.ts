/** What is sent for a row: its address, the user's headers for its origin, and its host's cookies. */
import { mayBeReadable } from '../extract/media-type.ts';
import { digest } from '../store/keys.ts';
import type { LaneNotes } from '../store/lanes.ts';
import { isSitemap, type PageRow, plainUrl } from '../store/pages.ts';
import type { WebRequest } from '../web/client.ts';
import { cookieHeader } from '../web/cookies.ts';
import { MAX_SITEMAP_BYTES } from '../web/sitemap.ts';
import type { Plan } from './plan.ts';

export const requestUrlOf = (row: PageRow): string => row.via ?? plainUrl(row.url);

/** Tells whether the cookies for an address have changed, without putting them on a row that is archived. */
export function cookieMark(notes: LaneNotes, url: string, now: number): string | undefined {
  const header = cookieHeader(notes.cookies, url, now);
  return header && digest(header, 8);
}

export function requestFor({ settings }: Plan, notes: LaneNotes, row: PageRow, now: number): WebRequest {
  const url = requestUrlOf(row);
  const given = settings.headers[new URL(url).origin];
  const cookie = mergeCookies(given?.cookie, cookieHeader(notes.cookies, url, now));
  const headers = { ...given, ...(cookie && { cookie }) };
  if (isSitemap(row.url)) return { url, headers, maxBytes: MAX_SITEMAP_BYTES, truncate: true, wants: mayBeSitemap };
  return { url, headers, maxBytes: settings.max_bytes, wants: mayBeReadable };
}

const mayBeSitemap = (contentType: string | null): boolean => !/^\s*(?:audio|video|image)\//i.test(contentType ?? '');

const MAX_COOKIE_BYTES = 7_999;

/** The user's cookies win, and the site's fill what room they leave. */
function mergeCookies(given: string | undefined, stored: string | undefined): string | undefined {
  if (!given || !stored) return given ?? stored;
  const nameOf = (pair: string): string | undefined => pair.split('=', 1)[0]?.trim();
  const names = new Set(given.split(';').map(nameOf));
  const fits = (header: string, pair: string): boolean =>
    !names.has(nameOf(pair)) && header.length + pair.length + 2 <= MAX_COOKIE_BYTES;
  return stored.split('; ').reduce((header, pair) => (fits(header, pair) ? `${header}; ${pair}` : header), given);
}
