/** Headings that are no heading elements: a box with the role of one, and the title of a Doxygen page. */
import type { Element } from 'domhandler';
import { BLOCKS } from './elements.ts';
import { elementsWithin } from './nearby.ts';

const DOXYGEN_TITLE = 'headertitle';

/** A box that holds a text's structure, or a real heading, is none. */
export function isDrawnHeading(box: Element): boolean {
  if (box.attribs.role !== 'heading' && box.attribs.class !== DOXYGEN_TITLE) return false;
  const blocks = elementsWithin(box).filter(({ name }) => BLOCKS.has(name));
  return blocks.every(({ name }) => name === 'div');
}

/** Makes a box the heading that it stands for. A user's selectors must have been matched before. */
export function makeHeading(box: Element): void {
  const { class: names, 'aria-level': level = '' } = box.attribs;
  box.name = names === DOXYGEN_TITLE ? 'h1' : /^[1-6]$/.test(level) ? `h${level}` : 'h2';
}
