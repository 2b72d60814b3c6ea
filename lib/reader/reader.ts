/** The seam between fetching and parsing: what is sent to a reading thread, and what comes back. */
import type { ExtractedPage, PageSource } from '../extract/page/page.ts';
import type { WebResponse } from '../web/http/messages.ts';
import type { LineHashes } from './line-hashes.ts';
import type { ReadArticle, ReadList } from './read-for-monitor.ts';

/** What a body can be read as, and what that gives. */
export interface Readings {
  page: ReadPage;
  sitemap: ReadSitemap;
  listing: ReadList;
  'live-list': ReadList;
  article: ReadArticle;
  /** A page's conversion record. Format 1's has too little for a stable hash. */
  'stored-text': { kind: 'stored-text'; stableHash: string | undefined };
}

export type ReadAs = keyof Readings;

export interface ReadRequest<As extends ReadAs = ReadAs> {
  as: As;
  url: string;
  at: number;
  response: WebResponse;
  selectors?: Pick<PageSource, 'contentSelector' | 'ignoreSelectors' | 'fields'>;
  /** Read in place of the response's body, which is still what is archived as served. */
  renderedHtml?: string;
  /** `if_new` leaves it out for a page that has the `knownHash`. */
  wantsStableHash?: 'always' | 'if_new';
  /** Those of the stored version, unless it must be stored again. */
  knownHash?: string;
  knownStableHash?: string;
  knownLinksHash?: string;
  /** Asks for a page's `unfollowed`. */
  checksLinks?: boolean;
  isSignedIn?: boolean;
}

type Traits =
  | 'mediaType'
  | 'title'
  | 'language'
  | 'fields'
  | 'matchedSelectors'
  | 'links'
  | 'refreshTo'
  | 'noindex'
  | 'canonical'
  | 'isShell'
  | 'isBlank'
  | 'looksMissing'
  | 'looksBroken'
  | 'wall'
  | 'closed';

/** The text itself stays in the thread, and comes back only inside its record. */
export interface ReadPage extends Pick<ExtractedPage, Traits> {
  kind: 'page';
  /** Of the title, the fields and the main content, exactly as they would be stored. */
  hash: string;
  /** Of the same, less what changes by itself. It adds a fifth to the work of reading, so it is only given where wanted. */
  stableHash?: string;
  /** The same for pages that are copies of each other. Missing for one with no text. */
  duplicateHash: string | undefined;
  lineHashes: LineHashes;
  characters: number;
  /** Of its links and references. */
  linksHash: string;
  /** Those alone, where they differ from a stored version's. */
  linksRecord?: Uint8Array;
  /** What `check_links` asks for beside `links`. */
  unfollowed?: string[];
  /** Left out where either hash is the known one. */
  records?: { response: Uint8Array; text: Uint8Array };
}

export type ReadSitemap = {
  kind: 'sitemap';
  pages: string[];
  lastmods?: Map<string, number>;
  sitemaps: string[];
  problem?: string;
};

export type Refused = { kind: 'refused'; reason: 'content_type' | 'unreadable' | 'too_large'; message: string };

export type Reading<As extends ReadAs = ReadAs> = Readings[As] | Refused;

export interface Reader {
  /** A page that cannot be read is `refused`. It throws only where no page could be. */
  read(request: ReadRequest): Promise<Reading>;
  /** Says that pages are on their way, so that starting up overlaps with fetching them. What `practice` gives is dropped. */
  warmUp(practice?: ReadRequest[]): void;
  close(): Promise<void>;
}
