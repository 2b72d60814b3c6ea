import { load } from 'cheerio/slim';
import { Document, Element } from 'domhandler';
import { isElement } from './elements.ts';
import { chosenContent, findMainContent, type MainContent } from './main-content.ts';

/** The content as the user's selectors describe it. They must have passed `selectorError`. */
export function selectContent(document: Document, content: string | null, ignore: string[]): MainContent {
  const ignored = new Set(ignore.flatMap((selector) => selectAll(document, selector)));
  const matches = new Set(content ? selectAll(document, content) : []);
  const roots = [...matches].filter(
    (match) => !ignored.has(match) && !hasAncestor(match, (outer) => matches.has(outer) || ignored.has(outer)),
  );
  return roots.length > 0 ? chosenContent(roots, ignored) : findMainContent(document, ignored);
}

export function selectAll(document: Document, selector: string): Element[] {
  // A search compares all of its starting elements with each other, and a page without `html` may have thousands.
  // So it starts from one element that holds them, though they keep the document as their parent.
  const holder = new Element('document', {}, document.children);
  return load(new Document([holder]))
    .root()
    .find(selector)
    .toArray()
    .filter((match) => match !== holder);
}

function hasAncestor(element: Element, isWanted: (outer: Element) => boolean): boolean {
  for (let outer = element.parent; outer && isElement(outer); outer = outer.parent) if (isWanted(outer)) return true;
  return false;
}
