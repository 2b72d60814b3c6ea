/** What a page says twice: a second layout, a carousel's loop, a quoted post, a signature. */
import type { Box } from './boxes.ts';
import type { Content } from './main-content.ts';
import { isMarkedAsPane } from './tabs.ts';
import { renderText } from './text.ts';

const MIN_REPEAT_CHARS = 60;
const MAX_FACT_CHARS = 200;
const MAX_COMPARED_BOXES = 4;

/** A box, and the last heading above it. */
interface Headed {
  box: Box;
  heading: Box | undefined;
}

/**
 * Tells a box that says what an earlier one said. Under another heading the same few words are another fact, such as a second
 * dish's allergens.
 */
export function repeatFinder({ omitted }: Content, isJudged: (box: Box) => boolean): (headed: Headed) => boolean {
  const byLength = new Map<number, Headed[]>();
  const textOf = (box: Box | undefined): string => (box ? renderText({ roots: [box.element], omitted }) : '');
  const isAlike = (a: Box | undefined, b: Box | undefined): boolean =>
    a === b || (a?.chars === b?.chars && a?.lines === b?.lines && textOf(a) === textOf(b));
  return ({ box, heading }) => {
    // A wrapper is judged by the box that it wraps, which would else be a repeat of it.
    const isWrapper = box.children.some((child) => child.chars === box.chars && isJudged(child));
    if (box.chars < MIN_REPEAT_CHARS || isWrapper || isMarkedAsPane(box.element)) return false;
    const mayBeFact = box.headings === 0 && box.chars <= MAX_FACT_CHARS;
    const earlier = byLength.get(box.chars) ?? [];
    if (earlier.some((each) => (!mayBeFact || isAlike(each.heading, heading)) && isAlike(each.box, box))) return true;
    if (earlier.length < MAX_COMPARED_BOXES) byLength.set(box.chars, [...earlier, { box, heading }]);
    return false;
  };
}
