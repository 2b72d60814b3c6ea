/** Headings that are no heading elements: a box with the role of one, and the title of a Doxygen page. */
import type { Element } from 'domhandler';

const DOXYGEN_TITLE = 'headertitle';

export function isDrawnHeading({ attribs }: Element): boolean {
  return attribs.role === 'heading' || attribs.class === DOXYGEN_TITLE;
}

/** Makes a box the heading that it stands for. A user's selectors must have been matched before. */
export function makeHeading(box: Element): void {
  const { class: names, 'aria-level': level = '' } = box.attribs;
  box.name = names === DOXYGEN_TITLE ? 'h1' : /^[1-6]$/.test(level) ? `h${level}` : 'h2';
}
