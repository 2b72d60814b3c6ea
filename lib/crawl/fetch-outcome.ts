/** What became of one try at a row of the frontier. */

import type { FetchFailure } from '../host/fetch.ts';
import type { ReadPage, ReadSitemap } from '../reader/reader.ts';
import type { Replacement } from '../store/crawl/lanes.ts';
import type { Tries } from '../store/host/tries.ts';
import type { Validators } from '../web/http/conditional-get.ts';

/** The row gets a final status, and no content. */
export interface Ended {
  kind: 'ended';
  status: 'skipped' | 'failed';
  reason: string;
  message: string;
  httpStatus?: number;
  contentType?: string;
  /** Missing where no request was made. */
  at?: number;
}

export interface Read {
  kind: 'read';
  at: number;
  httpStatus: number;
  page: ReadPage;
  validators: Validators;
  readerMark: string;
  selectorMarks?: string[];
  /** Its hash differs from the stored one only because it is laid out or read differently now. */
  sameAsStored?: boolean;
  /** The stored version's, where the two were compared. */
  storedStableHash?: string;
  /** What has taken the place of most of its text. */
  replacement?: Replacement;
  rendered?: boolean;
  message?: string;
}

export type FetchOutcome =
  | Read
  /** A 304. `links` are the archived ones, unless it has offered those. */
  | { kind: 'unchanged'; at: number; links: string[] }
  | { kind: 'sitemap'; sitemap: ReadSitemap }
  | { kind: 'redirect'; at: number; httpStatus: number; to: string | undefined; cookieMark?: string }
  /** It stays in the frontier. `via` is where it redirected to itself, and is asked for next. */
  | { kind: 'again'; tries: Tries | undefined; via?: string; damaged?: boolean; secondLook?: boolean }
  /** A page that is final already, and is now nearer to a seed. */
  | { kind: 'relink'; links: string[] }
  | Ended;

const SKIP_REASONS = new Set([
  'content_type',
  'too_large',
  'private_address',
  'max_pages',
  'cancelled',
  'blocked',
  'trap',
  'excluded',
  'out_of_scope',
]);
const MAX_MESSAGE_LENGTH = 500;

/** Makes the outcome of a page that is `skipped`, where the reason is a choice, or else `failed`. */
export function ended(reason: string, message: string, details: Partial<Ended> = {}): Ended {
  const status = SKIP_REASONS.has(reason) ? 'skipped' : 'failed';
  return { status, ...details, kind: 'ended', reason, message: message.slice(0, MAX_MESSAGE_LENGTH) };
}

export const endedBy = ({ kind, reason, message, ...details }: FetchFailure): Ended => ended(reason, message, details);
