/** The content that is left once its landmarks are known, as a tree of measured blocks. */
import { Element, type ParentNode } from 'domhandler';
import { BLOCKS, HEADINGS, isElement, isText, wordSet } from './elements.ts';
import type { Content } from './main-content.ts';

/** A block that shows some text. Its amounts include those of the blocks inside it. */
export interface Box {
  element: Element;
  children: Box[];
  chars: number;
  linkChars: number;
  /** The characters in lines that are long enough to be a sentence. */
  prose: number;
  lines: number;
  links: number;
  /** Links that name a place within a page. */
  jumps: number;
  headings: number;
  titles: number;
  images: number;
  buttons: number;
  prices: number;
  /** Controls that are typed in or chosen from. */
  fields: number;
  /** Code samples, definitions and the headings of tables, which reference works are made of. */
  references: number;
  /** It holds the page's first heading, its title, or the first price after that. */
  isVital: boolean;
  /** If it holds that price: the characters between the title and it. */
  charsToPrice: number | undefined;
}

const MIN_PROSE_CHARS = 80;
const MAX_PRICE_CHARS = 30;
/** The look-ahead spares most characters the slow test for a Unicode property. */
const CURRENCY = /(?=[^%-~ !-#])\p{Sc}/u;
const REFERENCES = wordSet('pre dl th');
const NOTE = /admonition|callout|footnote/;
const FIELDS = wordSet('input select textarea');
/** Chinese, Japanese and Korean start here, and say as much in half the characters. */
const FIRST_DENSE_CHAR = 0x3000;

/** Measures each root. The document itself gets a box with no name. */
export function measureBoxes({ roots, omitted }: Content): Box {
  const ruler = new Ruler(omitted);
  const page = emptyBox(new Element('', {}));
  page.children = roots.map((root) =>
    ruler.measure(isElement(root) ? root : new Element('', {}, root.children), false),
  );
  addChildren(page);
  return page;
}

class Ruler {
  readonly #omitted: Content['omitted'];
  #isHeaded = false;
  #awaited: 'title' | 'price' | undefined = 'title';
  #charsSinceTitle = 0;

  constructor(omitted: Content['omitted']) {
    this.#omitted = omitted;
  }

  #addText(data: string, box: Box, isInLink: boolean): void {
    const text = data.trim();
    if (text === '') return;
    const chars = text.charCodeAt(0) >= FIRST_DENSE_CHAR ? 2 * text.length : text.length;
    box.chars += chars;
    if (this.#awaited === 'price') this.#charsSinceTitle += chars;
    if (isInLink) box.linkChars += chars;
    if (chars > MAX_PRICE_CHARS || !CURRENCY.test(text)) return;
    box.prices++;
    if (this.#awaited === 'price') {
      box.isVital = true;
      box.charsToPrice = this.#charsSinceTitle;
      this.#awaited = undefined;
    }
  }

  #visit(element: Element, box: Box, isInLink: boolean): void {
    const { name, attribs } = element;
    if (name === 'img') box.images++;
    else if (name === 'button') box.buttons++;
    else if (FIELDS.has(name) && attribs.type !== 'hidden' && attribs.disabled === undefined) box.fields++;
    if (element.children.length === 0 || this.#omitted.has(element)) return;
    if (BLOCKS.has(name)) {
      box.children.push(this.measure(element, isInLink));
      return;
    }
    const href = name === 'a' ? attribs.href : undefined;
    if (href !== undefined) box.links++;
    if (href?.includes('#')) box.jumps++;
    this.#visitChildren(element, box, isInLink || href !== undefined);
  }

  #visitChildren({ children }: ParentNode, box: Box, isInLink: boolean): void {
    for (const node of children) {
      if (isText(node)) this.#addText(node.data, box, isInLink);
      else if (isElement(node)) this.#visit(node, box, isInLink);
    }
  }

  measure(element: Element, isInLink: boolean): Box {
    const box = emptyBox(element);
    this.#visitChildren(element, box, isInLink);
    const unlinked = box.chars - box.linkChars;
    if (box.chars > 0) box.lines = 1;
    if (REFERENCES.has(element.name)) box.references = 1;
    if (element.name === 'h1') box.titles = 1;
    if (HEADINGS.has(element.name)) box.headings = 1;
    else if (unlinked >= MIN_PROSE_CHARS || element.name === 'pre') box.prose = unlinked;
    addChildren(box);
    if (!this.#isHeaded && box.headings > 0 && box.chars > 0) {
      box.isVital = true;
      this.#isHeaded = true;
    }
    if (element.name === 'h1' && this.#awaited === 'title' && box.chars > 0) {
      box.isVital = true;
      this.#awaited = 'price';
    }
    return box;
  }
}

/** Whether a box opens with a heading that can be linked to, or is a note. */
export function isSection({ element, children }: Box): boolean {
  const first = children[0]?.element;
  if (!first || first.name === 'h1') return false;
  if (!HEADINGS.has(first.name)) return NOTE.test(element.attribs.class ?? '');
  const hasAnchor = (each: Element): boolean => !!each.attribs.id || (each.name === 'a' && !!each.attribs.name);
  return [element, first, ...first.children.filter(isElement)].some(hasAnchor);
}

function emptyBox(element: Element): Box {
  return {
    element,
    children: [],
    chars: 0,
    linkChars: 0,
    prose: 0,
    lines: 0,
    links: 0,
    jumps: 0,
    headings: 0,
    titles: 0,
    images: 0,
    buttons: 0,
    prices: 0,
    fields: 0,
    references: 0,
    isVital: false,
    charsToPrice: undefined,
  };
}

/** A block without text still counts for its pictures and controls, and is then forgotten. */
function addChildren(box: Box): void {
  let hasBlank = false;
  for (const child of box.children) {
    box.chars += child.chars;
    box.linkChars += child.linkChars;
    box.prose += child.prose;
    box.lines += child.lines;
    box.links += child.links;
    box.jumps += child.jumps;
    box.headings += child.headings;
    box.titles += child.titles;
    box.images += child.images;
    box.buttons += child.buttons;
    box.prices += child.prices;
    box.fields += child.fields;
    box.references += child.references;
    box.isVital ||= child.isVital;
    box.charsToPrice ??= child.charsToPrice;
    hasBlank ||= child.chars === 0;
  }
  if (hasBlank) box.children = box.children.filter((child) => child.chars > 0);
}
