/** Leaves out what stands among a story's paragraphs and is not the story. */
import { HEADINGS, wordSet } from '../html/elements.ts';
import { type Box, closest, type Line } from './body-outline.ts';
import { isCallToAction, isClosingHeading, isLabel, isPointer, isStamp } from './body-phrases.ts';
import { isClutter, proseOf, SENTENCE_END } from './body-root.ts';

const MAX_CAPTION_CHARS = 250;
const QUOTED = wordSet('blockquote pre table');
const STRUCTURED = wordSet('blockquote pre td th li dd dt');

export function storyLines(lines: Line[], roots: Box[], headlineAt: number): Line[] {
  const dropped = new Set<Line | undefined>([lines[headlineAt]]);
  const total = roots.reduce((sum, root) => sum + root.chars, 0);
  const prune = (box: Box): void => {
    for (const child of box.children) {
      if (child.name === 'blockquote' && !isClutter(child)) continue;
      if (!isForeign(child, lines, total)) prune(child);
      else for (const line of lines.slice(child.start, child.end)) dropped.add(line);
    }
  };
  roots.forEach(prune);
  const all = roots.flatMap(({ start, end }) => lines.slice(start, end));
  const kept = all.filter((line) => !dropped.has(line) && (isQuoted(line, roots) || !isInterruption(line)));
  const trimmed = trimEnd(trimStart(kept, roots), roots);
  return trimmed.length > 0 ? trimmed : kept;
}

function isForeign(box: Box, lines: Line[], total: number): boolean {
  const { name, chars, linkChars, images, start, end } = box;
  if (isClutter(box))
    return !holdsOnly(box, (inner) => inner.part === 'embed') && (box.part === 'comments' || chars < 0.7 * total);
  if (box.part === 'embed' || chars * 2 > total || name === 'table') return false;
  if (name === 'figure') return !holdsOnly(box, (inner) => QUOTED.has(inner.name) || inner.part === 'embed');
  if (name === 'p' || STRUCTURED.has(name) || name === 'tr' || name === 'tbody') return false;
  if (name === 'form' || name === 'h1') return true;
  const own = lines.slice(start, end);
  if (name === 'ul' || name === 'ol') return linkChars > 0.7 * chars;
  if (linkChars * 2 > chars) return true;
  if (HEADINGS.has(name)) return false;
  // A card: a picture or a linked heading, with a few words.
  if (
    own.some((line) => HEADINGS.has(line.box.name) && line.linkChars === line.chars) &&
    chars < 400 * Math.max(1, images)
  )
    return true;
  return (
    images > 0 &&
    chars < MAX_CAPTION_CHARS &&
    own.every((line) => !HEADINGS.has(line.box.name) && (line.box.name !== 'p' || proseOf(line) < line.chars / 2 + 1))
  );
}

function holdsOnly(box: Box, isWanted: (box: Box) => boolean): boolean {
  return isWanted(box) || box.children.some((child) => child.chars * 2 > box.chars && holdsOnly(child, isWanted));
}

function isQuoted({ box }: Line, roots: Box[]): boolean {
  const outer = closest(box, (each) => roots.includes(each) || QUOTED.has(each.name) || each.part === 'embed');
  return !!outer && !roots.includes(outer);
}

function isInterruption(line: Line): boolean {
  const { text, chars, linkChars, isAside, isBelowImage, box } = line;
  if (isLabel(text) || (linkChars > 0 && isPointer(text))) return true;
  if (isBelowImage && isAside && chars < MAX_CAPTION_CHARS) return true;
  if (linkChars > 0.3 * chars && isCallToAction(text)) return true;
  return (
    linkChars > 0.9 * chars &&
    box.name !== 'li' &&
    chars > 25 &&
    !/^(?:https?:|www\.)/.test(text) &&
    !SENTENCE_END.test(text)
  );
}

function trimStart(lines: Line[], roots: Box[]): Line[] {
  const first = lines.findIndex((line) => isQuoted(line, roots) || (proseOf(line) > 60 && !isStamp(line.text)));
  return lines.filter((line, index) => index >= first || !(isStamp(line.text) || line.linkChars * 2 > line.chars));
}

function trimEnd(lines: Line[], roots: Box[]): Line[] {
  const total = lines.reduce((sum, line) => sum + line.chars, 0);
  let seen = 0;
  const closingAt = lines.findIndex((line) => {
    seen += line.chars;
    return seen > 0.6 * total && isClosingHeading(line.text);
  });
  const story = closingAt < 0 ? lines : lines.slice(0, closingAt);
  const isPostscript = (line: Line): boolean => {
    if (isQuoted(line, roots)) return false;
    if (HEADINGS.has(line.box.name) || isCallToAction(line.text) || isPointer(line.text)) return true;
    return line.linkChars > 0.6 * line.chars || !/[\p{L}\p{N}]/u.test(line.text);
  };
  return story.slice(0, story.findLastIndex((line) => !isPostscript(line)) + 1);
}
