/** What a page says twice. One of the two stays. */
import type { Box } from './boxes.ts';
import type { Content } from './main-content.ts';
import { isMarkedAsPane } from './tabs.ts';
import { renderText } from './text.ts';

const MIN_REPEAT_CHARS = 40;
const MAX_COMPARED_BOXES = 4;
const MAX_QUOTES = 100;
const MIN_QUOTED_SHARE = 0.6;

function textOf({ element }: Box, omitted: Content['omitted']): string {
  return renderText({ roots: [element], omitted }).text;
}

/** Tells a box that says what an earlier one said: a second layout, a carousel's loop, a signature. */
export function repeatFinder({ omitted }: Content, isJudged: (box: Box) => boolean): (box: Box) => boolean {
  const byLength = new Map<number, Box[]>();
  return (box) => {
    // A wrapper is judged by the box that it wraps, which would else be a repeat of it.
    const isWrapper = box.children.some((child) => child.chars === box.chars && isJudged(child));
    if (box.chars < MIN_REPEAT_CHARS || isWrapper || isMarkedAsPane(box.element)) return false;
    const earlier = byLength.get(box.chars) ?? [];
    if (earlier.some((each) => each.lines === box.lines && textOf(each, omitted) === textOf(box, omitted))) return true;
    if (earlier.length < MAX_COMPARED_BOXES) byLength.set(box.chars, [...earlier, box]);
    return false;
  };
}

/** Finds quotations of the page itself: a pull quote, or the part of an earlier post that a reply answers. */
export function findSelfQuotes(page: Box, content: Content, extras: ReadonlySet<Box>): Box[] {
  const outermost = (box: Box): Box[] => {
    if (extras.has(box)) return [];
    return box.element.name === 'blockquote' ? [box] : box.children.flatMap(outermost);
  };
  const quotes = outermost(page).filter((box) => box.chars >= MIN_REPEAT_CHARS && !box.isVital);
  if (quotes.length === 0) return [];
  const omitted = new Set([...content.omitted, ...[...extras, ...quotes].map((box) => box.element)]);
  const unquoted = renderText({ roots: content.roots, omitted }).text;
  const isRepeat = (quote: Box): boolean => {
    // Short lines say who is quoted.
    const said = textOf(quote, content.omitted)
      .split('\n')
      .filter((line) => line.length >= MIN_REPEAT_CHARS);
    return said.join('').length >= MIN_QUOTED_SHARE * quote.chars && said.every((line) => unquoted.includes(line));
  };
  return quotes.slice(0, MAX_QUOTES).filter(isRepeat);
}
