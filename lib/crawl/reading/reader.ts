import type { WebResponse } from '../../web/client.ts';

export interface ReadRequest {
  url: string;
  at: number;
  response: WebResponse;
}

export interface ReadPage {
  kind: 'page';
  mediaType: string;
  title: string;
  language: string | null;
  links: string[];
  refreshTo: string | null;
  noindex: boolean;
  /** Of the title and the main text. */
  hash: string;
  responseRecord: Uint8Array;
  textRecord: Uint8Array;
}

export type Reading = ReadPage | { kind: 'refused'; reason: 'content_type' | 'unreadable'; message: string };

export interface Reader {
  /** A page that cannot be read is `refused`. It throws only where no page could be. */
  read(request: ReadRequest): Promise<Reading>;
  /** Says that pages are on their way, so that starting up overlaps with fetching them. */
  warmUp(): void;
  close(): Promise<void>;
}
