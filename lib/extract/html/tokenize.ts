/**
 * Splits HTML into tags and text nearly as htmlparser2's tokenizer does, which a test holds it to. That one steps a state
 * machine for every character; this one jumps from tag to tag, in under half the time.
 */
import { decodeHTML, decodeHTMLAttribute } from 'entities/decode';
import { interned, rememberSlices } from '../../slices.ts';
import { printable } from '../common/strings.ts';

export interface TokenSink {
  text(text: string): void;
  startTag(name: string, attributes: Record<string, string>, endsInSlash: boolean): void;
  endTag(name: string): void;
  /** Within SVG and MathML, `<title>` and `<style>` hold ordinary markup. */
  isInForeignContent(): boolean;
  /** Whether the words that a highlighter has wrapped may come as plain text here. */
  dropsColours?(): boolean;
}

/** A table of millions would grow by more at once than a thread's heap can refuse, and that aborts the process. */
const MAX_ATTRIBUTES = 1_000;
/** Elements whose content is text up to their end tag. Nothing ends `plaintext`. */
const RAW_TEXT_ENDS = new Map<string, RegExp | null>([
  ...['script', 'style', 'title', 'textarea', 'noembed', 'noframes', 'xmp'].map(
    (name) => [name, new RegExp(`</${name}[\\t\\n\\f\\r />]`, 'gi')] as const,
  ),
  // A browser reads `noscript` as text, so a tracker's frame that is never closed there swallows nothing after it.
  ['iframe', /<\/(?:iframe|noscript)[\t\n\f\r />]/gi],
  ['plaintext', null],
]);
/** Words in the spans of Pygments, Rouge or Chroma, and what is between them. `ln` is a line's number. */
const COLOURED = /(?:<span class="(?!ln")(?:[a-z][a-z\d]?|pre)">[^<]*<\/span>[^<]*){1,1000}/y;
const TAG = /<[^>]*>/g;
const OPEN_REFERENCE = /&(?!#?\w+;)/;
const COMMENT_END = /--!?>/g;
const [BANG, QUOTE, APOSTROPHE, SLASH, EQUALS, CLOSER, QUESTION] = [0x21, 0x22, 0x27, 0x2f, 0x3d, 0x3e, 0x3f];

const nameAt = rememberSlices(10, (name) => interned(name.toLowerCase()));
const CLASS_START = ' class="';
/** Most elements have a class or nothing. Those that are alike share one object, so nobody may change it. */
const NO_ATTRIBUTES: Record<string, string> = {};
const classAt = rememberSlices(12, (names) => ({ class: interned(decoded(names, decodeHTMLAttribute)) }));
const isSpace = (code: number): boolean => code === 32 || code === 10 || code === 9 || code === 12 || code === 13;
const isLetter = (code: number): boolean => (code | 0x20) >= 0x61 && (code | 0x20) <= 0x7a;
const endsName = (code: number): boolean => code <= CLOSER && (code === CLOSER || code === SLASH || isSpace(code));

/** `source` is `printable`, and so is all that the sink gets. A tag that the source ends in is dropped. */
export function tokenize(source: string, isXhtml: boolean, sink: TokenSink): void {
  let textStart = 0;
  for (let at = source.indexOf('<'); at >= 0 && at < source.length - 1; at = source.indexOf('<', at)) {
    const first = source.charCodeAt(at + 1);
    const isStartTag = isLetter(first);
    if (!isStartTag && first !== BANG && first !== QUESTION && (first !== SLASH || at + 2 === source.length)) {
      at++;
      continue;
    }
    if (at > textStart) sink.text(decoded(source.slice(textStart, at), decodeHTML));
    const colouredEnd = isStartTag && sink.dropsColours?.() ? readColoured(source, at, sink) : at;
    if (colouredEnd > at) at = colouredEnd;
    else if (isStartTag) at = readStartTag(source, at + 1, isXhtml, sink);
    else at = first === SLASH ? readEndTag(source, at + 2, sink) : readComment(source, at, isXhtml, sink);
    textStart = at;
  }
  if (textStart < source.length) sink.text(decoded(source.slice(textStart), decodeHTML));
}

function decoded(text: string, decode: (text: string) => string): string {
  return text.includes('&') ? printable(decode(text).replaceAll('\r', '\n')) : text;
}

function nameEnd(source: string, start: number, orAt: number): number {
  let at = start + 1;
  for (; at < source.length; at++) {
    const code = source.charCodeAt(at);
    if (endsName(code) || code === orAt) break;
  }
  return at;
}

function spaceEnd(source: string, start: number): number {
  let at = start;
  while (at < source.length && isSpace(source.charCodeAt(at))) at++;
  return at;
}

function past(source: string, closer: string, from: number): number {
  const at = source.indexOf(closer, from);
  return at < 0 ? source.length : at + closer.length;
}

function search(source: string, pattern: RegExp | null, from: number): number {
  if (pattern) pattern.lastIndex = from;
  return pattern?.exec(source)?.index ?? source.length;
}

/** Gives the place of the closing quote, where a class is all that is left of a tag. Else -1. */
function onlyClassEnd(source: string, start: number): number {
  const end = source.startsWith(CLASS_START, start) ? source.indexOf('"', start + CLASS_START.length) : -1;
  return end >= 0 && source.charCodeAt(end + 1) === CLOSER ? end : -1;
}

/** Each reader gives the place where text goes on. */
function readStartTag(source: string, start: number, isXhtml: boolean, sink: TokenSink): number {
  let at = nameEnd(source, start, CLOSER);
  const name = nameAt(source, start, at);
  const classEnd = onlyClassEnd(source, at);
  let attributes = source.charCodeAt(at) === CLOSER ? NO_ATTRIBUTES : {};
  if (classEnd >= 0) {
    attributes = classAt(source, at + CLASS_START.length, classEnd);
    at = classEnd + 1;
  }
  let endsInSlash = false;
  let count = 0;
  for (;;) {
    at = spaceEnd(source, at);
    if (at >= source.length) return source.length;
    const code = source.charCodeAt(at);
    if (code === CLOSER) break;
    endsInSlash = code === SLASH;
    at = endsInSlash ? at + 1 : readAttribute(source, at, count++ < MAX_ATTRIBUTES ? attributes : undefined);
  }
  const rawEnd = RAW_TEXT_ENDS.get(name);
  const isRaw = rawEnd !== undefined && !(isXhtml && endsInSlash) && !sink.isInForeignContent();
  sink.startTag(name, attributes, endsInSlash);
  if (!isRaw) return at + 1;
  const end = search(source, rawEnd, at + 1);
  const text = source.slice(at + 1, end);
  if (text) sink.text(name === 'title' || name === 'textarea' ? decoded(text, decodeHTML) : text);
  return end;
}

function readColoured(source: string, start: number, sink: TokenSink): number {
  COLOURED.lastIndex = start;
  const run = COLOURED.exec(source)?.[0];
  if (!run) return start;
  // A character reference that lacks its semicolon ends at a tag.
  const pieces = OPEN_REFERENCE.test(run) ? run.split(TAG) : [run.replace(TAG, '')];
  for (const piece of pieces) if (piece) sink.text(decoded(piece, decodeHTML));
  return start + run.length;
}

/** Without `attributes`, it is only passed over. */
function readAttribute(source: string, start: number, attributes: Record<string, string> | undefined): number {
  const named = nameEnd(source, start, EQUALS);
  let end = spaceEnd(source, named);
  let value = '';
  if (source.charCodeAt(end) === EQUALS) {
    const from = spaceEnd(source, end + 1);
    const quote = source.charCodeAt(from);
    if (quote === QUOTE || quote === APOSTROPHE) {
      end = past(source, quote === QUOTE ? '"' : "'", from + 1);
      value = source.slice(from + 1, end - 1);
    } else {
      end = from;
      while (end < source.length && source.charCodeAt(end) !== CLOSER && !isSpace(source.charCodeAt(end))) end++;
      value = source.slice(from, end);
    }
  }
  if (attributes) attributes[nameAt(source, start, named)] ??= decoded(value, decodeHTMLAttribute);
  return end;
}

function readEndTag(source: string, start: number, sink: TokenSink): number {
  if (!isLetter(source.charCodeAt(start))) return past(source, '>', start);
  const end = nameEnd(source, start, CLOSER);
  if (end < source.length) sink.endTag(nameAt(source, start, end));
  return source.charCodeAt(end) === CLOSER ? end + 1 : past(source, '>', end);
}

/** A doctype, and whatever else starts with `<!` or `<?`, is skipped as a comment is. */
function readComment(source: string, start: number, isXhtml: boolean, sink: TokenSink): number {
  // Only XML has CDATA. htmlparser2 knows it in HTML too, where a stray one would swallow the page.
  if (source.startsWith('<![CDATA[', start) && (isXhtml || sink.isInForeignContent())) {
    const end = source.indexOf(']]>', start + 9);
    if (end >= 0) sink.text(source.slice(start + 9, end));
    return past(source, ']]>', start + 9);
  }
  const isLong = source.startsWith('<!--', start) && !/^-?>/.test(source.slice(start + 4, start + 6));
  return past(source, '>', isLong ? search(source, COMMENT_END, start + 4) : start + 2);
}
