/** What one answer means for its page. */
import type { PageRow, Tries } from '../store/pages.ts';
import type { WebFailure, WebResponse } from '../web/client.ts';
import { normaliseUrl } from '../web/url.ts';
import type { CrawlTools } from './context.ts';
import type { ReadPage } from './reading/reader.ts';
import { type Answer, describeStatus, describeTries, nextTry, troubleOf } from './retries.ts';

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

export type Visit =
  | { kind: 'read'; at: number; httpStatus: number; page: ReadPage }
  | { kind: 'redirect'; at: number; httpStatus: number; to: string | undefined }
  /** It stays in the frontier. */
  | { kind: 'again'; tries: Tries | undefined }
  /** A page that is final already, and is now nearer to a seed. */
  | { kind: 'relink'; links: string[] }
  | Ended;

const REDIRECT_STATUSES = new Set([300, 301, 302, 303, 307, 308]);
const SKIP_REASONS = new Set(['content_type', 'too_large', 'private_address', 'max_pages', 'cancelled', 'blocked']);
const MAX_MESSAGE_LENGTH = 500;

export function ended(reason: string, message: string, details: Partial<Ended> = {}): Ended {
  const status = SKIP_REASONS.has(reason) ? 'skipped' : 'failed';
  return { status, ...details, kind: 'ended', reason, message: message.slice(0, MAX_MESSAGE_LENGTH) };
}

function detailsOf(answer: Answer, at: number): Partial<Ended> {
  const contentType = answer.contentType?.split(';', 1)[0]?.trim().toLowerCase().slice(0, 100);
  return { at, httpStatus: answer.status, contentType };
}

/** For an answer that brought no page. */
export function failureOf(answer: WebFailure | WebResponse, tries: Tries | undefined, at: number): Ended {
  const [reason, cause] =
    answer.kind === 'failure'
      ? [answer.reason, answer.message]
      : [`http_${answer.status}`, `The server answered ${describeStatus(answer)}.`];
  return ended(reason, cause + describeTries(tries), detailsOf(answer, at));
}

export async function visitOf({ runtime, reader }: CrawlTools, row: PageRow, answer: Answer): Promise<Visit> {
  const at = runtime.clock.now();
  if (answer.kind === 'failure' && answer.reason === 'aborted') return { kind: 'again', tries: row.tries };
  const trouble = troubleOf(answer, at);
  const tries = trouble && nextTry(trouble, row.tries, at);
  if (tries) return { kind: 'again', tries };
  if (answer.kind === 'failure') return failureOf(answer, row.tries, at);

  const httpStatus = answer.status;
  if (REDIRECT_STATUSES.has(httpStatus) && answer.location !== null) {
    return { kind: 'redirect', at, httpStatus, to: normaliseUrl(answer.location, row.url) };
  }
  if (httpStatus < 200 || httpStatus > 299) return failureOf(answer, row.tries, at);

  const page = await reader.read({ url: row.url, at, response: answer });
  if (page.kind === 'refused') return ended(page.reason, page.message, detailsOf(answer, at));
  if (page.refreshTo && page.refreshTo !== row.url) return { kind: 'redirect', at, httpStatus, to: page.refreshTo };
  return { kind: 'read', at, httpStatus, page };
}
