import { unescape as percentDecode } from 'node:querystring';
import { decoderFor } from '../../charset.ts';
import { printable } from '../common/strings.ts';
import { charsetOf, type ReadableType, SNIFF_CHARS, sniffType } from './media-type.ts';
import type { PageSource } from './page.ts';

/** The type to read a body as, by its header, its file name and its first bytes. Undefined where it cannot be read. */
export function mediaTypeOf({ url, body, contentType }: PageSource): ReadableType | undefined {
  const opening = body.subarray(0, SNIFF_CHARS);
  // Only ASCII tells a type, so nothing need be detected.
  const start = decoderFor(opening, { charset: charsetOf(contentType) ?? 'utf-8' }).decode(opening);
  return sniffType(contentType, fileNameOf(url), start);
}

/** The last segment of the path, or the host where there is none. */
export function fileNameOf(address: string): string {
  const url = URL.parse(address);
  const segment = url?.pathname.split('/').findLast(Boolean);
  return segment ? printable(percentDecode(segment)) : (url?.hostname ?? '');
}
