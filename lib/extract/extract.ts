import { unescape as percentDecode } from 'node:querystring';
import { decodeText } from './encoding.ts';
import { charsetOf, type ReadableType, SNIFF_CHARS, sniffType } from './media-type.ts';
import type { ExtractedPage, PageSource } from './page.ts';
import { type Reading, readHtml } from './read-html.ts';
import { readMarkdown } from './read-markdown.ts';
import { readPlainText } from './read-plain-text.ts';
import { clipLine, printable } from './strings.ts';

export const MAX_TITLE_CHARS = 300;

/** Undefined where the bytes prove to be of no readable type. No input makes it throw. */
export function extractPage(source: PageSource): ExtractedPage | undefined {
  const { url, body, contentType } = source;
  const fileName = fileNameOf(url);
  const start = decodeText(body.subarray(0, SNIFF_CHARS), charsetOf(contentType), false);
  const mediaType = sniffType(contentType, fileName, start);
  if (!mediaType) return undefined;
  const page = read(source, mediaType);
  return { mediaType, ...page, title: clipLine(page.title || fileName, MAX_TITLE_CHARS) };
}

function read({ url, body, contentType }: PageSource, mediaType: ReadableType): Reading {
  const text = decodeText(body, charsetOf(contentType), mediaType.includes('html'));
  if (mediaType === 'text/plain') return readPlainText(text);
  if (mediaType === 'text/markdown') return readMarkdown(text, url);
  // XHTML is mostly served as HTML, and its `<script/>` must not swallow the page.
  return readHtml(text, url, mediaType === 'application/xhtml+xml' || text.startsWith('<?xml'));
}

/** The last segment of the path, or the host where there is none. */
function fileNameOf(address: string): string {
  const url = URL.parse(address);
  const segment = url?.pathname.split('/').findLast(Boolean);
  return segment ? printable(percentDecode(segment)) : (url?.hostname ?? '');
}
