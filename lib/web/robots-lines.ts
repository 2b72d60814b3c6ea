import { bytesOf } from './escapes.ts';

export const MAX_ROBOTS_BYTES = 500 * 1024;
/** Google's limit. The rest of a longer line is ignored. */
const MAX_LINE_BYTES = 16_663;

/** Google knows a key by how it starts, and forgives these misspellings. */
const KEYS = [
  ['user-agent', /^user[- ]?agent/i],
  ['allow', /^allow/i],
  ['disallow', /^(?:diss?all?ow|diasllow|disallaw)/i],
  ['sitemap', /^site-?map/i],
  ['crawl-delay', /^crawl[- ]?delay/i],
] as const;

/** Its strings have one character for each byte, since rules are compared as bytes whatever the file's encoding. */
export interface RobotsLine {
  key: (typeof KEYS)[number][0];
  value: string;
  number: number;
  written: string;
}

/** Only the product token counts, so `Gossamer/1.0` names us and `gossamer-news` does not. */
export function isOwnAgent(agent: string): boolean {
  return /^gossamer(?![a-z_-])/i.test(agent);
}

/** A line's bytes as text that is safe to print. */
export function textOf(bytes: string): string {
  return Buffer.from(bytes, 'latin1')
    .toString()
    .replace(/\p{Cc}/gu, ' ');
}

/** The lines that have a known key. */
export function readRobotsLines(body: Uint8Array): RobotsLine[] {
  const lines = decode(Buffer.from(body.subarray(0, MAX_ROBOTS_BYTES))).split(/\r\n?|\n/);
  // The limit may have cut the last line, and half a rule covers more than the whole one.
  if (body.length >= MAX_ROBOTS_BYTES) lines.pop();

  return lines.flatMap((line, index) => {
    const written = trim(line.slice(0, MAX_LINE_BYTES).split('#', 1)[0] ?? '');
    const key = KEYS.find(([, spelling]) => spelling.test(written))?.[0];
    if (!key) return [];
    const colon = written.indexOf(':');
    // Two words and no colon are a key and its value all the same.
    const value = colon < 0 ? /^[^ \t]+[ \t]+([^ \t]+)$/.exec(written)?.[1] : trim(written.slice(colon + 1));
    return value === undefined ? [] : [{ key, value, number: index + 1, written }];
  });
}

/** Windows editors save "Unicode" as UTF-16, which shows by its byte order mark or by the zero in its first character. */
function decode(bytes: Buffer): string {
  const isLittle = (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[1] === 0 && bytes[3] === 0);
  const isBig = (bytes[0] === 0xfe && bytes[1] === 0xff) || (bytes[0] === 0 && bytes[2] === 0);
  if (isLittle || isBig) return bytesOf(new TextDecoder(isLittle ? 'utf-16le' : 'utf-16be').decode(bytes));
  return bytes.toString('latin1').replace(/^(?:\xef\xbb?\xbf?)+/, '');
}

/** `String.trim` would also take 0xA0, which is the last byte of `à`. */
function trim(bytes: string): string {
  let start = 0;
  let end = bytes.length;
  while (start < end && bytes.charCodeAt(start) <= 0x20) start++;
  while (end > start && bytes.charCodeAt(end - 1) <= 0x20) end--;
  return bytes.slice(start, end);
}
