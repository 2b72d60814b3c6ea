/** What is read from one fetched body. */

export interface PageSource {
  url: string;
  /** After content decoding. */
  body: Uint8Array;
  /** The `Content-Type` header whole. */
  contentType: string | null;
}

export interface ExtractedPage {
  /** The media type that the body was read as, such as `text/html`. */
  mediaType: string;
  title: string;
  /** A lower-case language tag, where one is known. */
  language: string | null;
  headings: string[];
  /** The main content as plain text. */
  text: string;
  markdown: string;
  /** The links that may be followed, from the whole page: absolute, normalised, each once, in document order. */
  links: string[];
  /** Where a meta refresh leads at once, absolute and normalised. */
  refreshTo: string | null;
  /** From the page's robots meta elements. With `nofollow` there, `links` is empty. */
  noindex: boolean;
}
