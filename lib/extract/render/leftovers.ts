/** What stands in the content and says nothing: permalinks, "Copy", "Source", the heading of a menu. */
import type { AnyNode, Element } from 'domhandler';
import { HEADINGS, isElement, wordSet } from '../html/elements.ts';
import { elementsWithin, neighbour, shortText } from '../html/nearby.ts';
import type { Block } from '../page/sections.ts';
import type { Idiom } from './traits.ts';

const CONTROL_LABEL = /^\[?(?:copy|copied|source|src|view source)(?: code| link| page| to clipboard)?!?\]?$/i;
const MARK = /^(?:[¶#§◆↩↑⚓^\ue000-\uf8ff]|🔗)\ufe0e?\ufe0f?$/u;
const PICTURE_OF_CONTROL = /^(?:top|up|back to top|(?:perma)?link|anchor)$/i;
const ARROW = /^(?:<-|->|[←→«»])$/;
const MENUS = wordSet('ul ol nav');
const LINKED_HEADING = /^#+ \[[^\]]+\]\([^\s#]+\)$/;
const MAX_LANGUAGE_BAR_CHARS = 80;

/** Says whether an element is a control, and no part of the text. */
export function isLeftover(element: Element, idiom: Idiom | undefined): boolean {
  if (idiom === 'leftover') return true;
  if (idiom === 'control' && CONTROL_LABEL.test(shortText(element))) return true;
  if (element.name === 'p') return isLanguageBar(element);
  if (element.name === 'img') return ARROW.test(element.attribs.alt ?? '') && (element.parent as Element).name === 'a';
  const { href } = element.attribs;
  if (element.name !== 'a' || !href?.startsWith('#') || href.length === 1) return false;
  const text = shortText(element);
  if (text) return MARK.test(text);
  return elementsWithin(element, 3).some(({ attribs }) => PICTURE_OF_CONTROL.test(attribs.alt ?? ''));
}

const isTranslation = (node: AnyNode): boolean =>
  isElement(node) && node.name === 'a' && node.attribs.rel === 'alternate' && node.attribs.hreflang !== undefined;

function isLanguageBar(paragraph: Element): boolean {
  return paragraph.children.some(isTranslation) && shortText(paragraph).length <= MAX_LANGUAGE_BAR_CHARS;
}

/** Says whether all that a heading heads is a list which is left out, such as the page's table of contents. */
export function headsOmittedList(heading: Element, omitted: ReadonlySet<Element>): boolean {
  const list = heading.name !== 'h1' && !heading.attribs.id && neighbour(heading, 'next');
  if (!list || !MENUS.has(list.name) || !omitted.has(list)) return false;
  const next = neighbour(list, 'next');
  return !next || (HEADINGS.has(next.name) && next.name <= heading.name);
}

/** Says whether all that stands before a title is a link to another page, set as a heading of the same level. */
export function isSiteName(blocks: Block[], title: string): boolean {
  const [only] = blocks;
  // One link after another is a list of headlines.
  if (blocks.length !== 1 || !only || title.includes('](')) return false;
  return LINKED_HEADING.test(only.markdown) && only.markdown.indexOf(' ') === title.indexOf(' ');
}
