/** Builds the tree. htmlparser2's parser is quadratic in depth: 100,000 nested tags took it 2.2 s of CPU, and this 0.2 s. */
import { type ChildNode, Document, Element, type ParentNode, Text } from 'domhandler';
import { printable } from '../common/strings.ts';
import { tooLarge } from '../page/page.ts';
import { BLOCKS, HEADINGS, isElement, isText, wordSet } from './elements.ts';
import { type TokenSink, tokenize } from './tokenize.ts';

const VOID = wordSet('area base basefont br col embed frame hr img input keygen link meta param source track wbr');

/** Scripts and styles too are plain tags here, so that one comparison tells an element. */
const TAG = new Element('p', {}).type;

/**
 * Parses into the tree that cheerio and css-select work on, at most `MAX_TREE_DEPTH` deep and without comments.
 * With `dropsColours`, the words that a highlighter has wrapped are plain text: they can be a third of a manual's elements.
 */
export function parseHtml(html: string, isXhtml = false, { dropsColours = false } = {}): Document {
  const builder = new TreeBuilder(isXhtml, dropsColours);
  tokenize(printable(html), isXhtml, builder);
  return builder.open.document;
}

class TreeBuilder implements TokenSink {
  readonly open = new OpenElements();
  readonly #isXhtml: boolean;
  readonly #dropsColours: boolean;

  constructor(isXhtml: boolean, dropsColours: boolean) {
    this.#isXhtml = isXhtml;
    this.#dropsColours = dropsColours;
  }

  text(text: string): void {
    const { children } = this.open.current;
    const last = children.length > 0 ? children[children.length - 1] : undefined;
    if (last && isText(last)) last.data += text;
    else this.open.append(new Text(text));
  }

  startTag(name: string, attributes: Record<string, string>, endsInSlash: boolean): void {
    const isClosed = endsInSlash && (this.#isXhtml || name === 'svg' || name === 'math' || this.isInForeignContent());
    closeBeforeStartTag(this.open, name);
    const element = new Element(name, attributes, [], TAG);
    if (isClosed || VOID.has(name)) this.open.append(element);
    else this.open.push(element);
  }

  endTag(name: string): void {
    closeAtEndTag(this.open, name);
  }

  isInForeignContent(): boolean {
    return isInForeignContent(this.open);
  }

  dropsColours(): boolean {
    const name = currentName(this.open);
    return this.#dropsColours && (name === 'pre' || name === 'code');
  }
}

/** An element takes hundreds of bytes of memory, and can be written in three. */
export const MAX_ELEMENTS = 600_000;
/** No element of a parsed tree lies deeper, so code that walks one may recurse. */
export const MAX_TREE_DEPTH = 256;
/** At the limit, the levels from here are closed, all but the innermost `KEPT_LEVELS`. */
const FOLD_DEPTH = 128;
const KEPT_LEVELS = 32;

/** The tree under construction, and the stack of elements that await their end tag. No step costs more than its depth. */
class OpenElements {
  readonly document = new Document([]);
  current: ParentNode = this.document;
  readonly #stack: Element[] = [];
  /** Spares a search of the stack for every `<p>` that is not open. */
  readonly #counts = new Map<string, { open: number }>();
  /** End tags still to come for elements that folding closed. */
  readonly #folded = new Map<string, number>();
  readonly #ended = new Set<ParentNode>();
  #elements = 0;

  get depth(): number {
    return this.#stack.length;
  }

  append(node: ChildNode, parent: ParentNode = this.current): void {
    if (node.type === 'tag' && ++this.#elements > MAX_ELEMENTS) throw tooLarge('page', MAX_ELEMENTS, 'elements');
    const previous = parent.children.length > 0 ? (parent.children[parent.children.length - 1] as ChildNode) : null;
    node.parent = parent;
    node.prev = previous;
    if (previous) {
      previous.next = node;
      parent.children.push(node);
    } else {
      // A first `push` reserves room for 17, and most elements have one child.
      parent.children = [node];
    }
  }

  push(element: Element): void {
    this.append(element);
    this.#stack.push(element);
    this.current = element;
    this.#count(element.name, 1);
    if (this.#stack.length >= MAX_TREE_DEPTH) this.#fold();
  }

  has(name: string): boolean {
    return (this.#counts.get(name)?.open ?? 0) > 0;
  }

  /** The level of the innermost open `name`, or -1 where there is none inside the innermost of `barriers`. */
  find(name: string, barriers: ReadonlySet<string>): number {
    if (!this.has(name)) return -1;
    for (let level = this.#stack.length - 1; level >= 0; level--) {
      const element = this.#stack[level] as Element;
      if (element.name === name && !this.#ended.has(element)) return level;
      if (barriers.has(element.name)) break;
    }
    return -1;
  }

  /** Closes the innermost element if it is a `name` and nothing else has a claim on the end tag, as is usual. */
  closeIfCurrent(name: string): boolean {
    const isPlain = this.#folded.size === 0 && this.#ended.size === 0 && (this.current as Element).name === name;
    if (isPlain) this.closeFrom(this.#stack.length - 1);
    return isPlain;
  }

  /** Closes the element at `level` and all within it. */
  closeFrom(level: number): void {
    while (this.#stack.length > level || (this.#ended.size > 0 && this.#ended.delete(this.current))) {
      this.#count((this.#stack.pop() as Element).name, -1);
      this.current = this.#stack[this.#stack.length - 1] ?? this.document;
    }
  }

  /** Closes the element at `level` once those within it have closed. */
  closeLater(level: number): void {
    this.#ended.add(this.#stack[level] as Element);
  }

  /** True where an end tag that matched at `level` belongs to a folded element, and so must close nothing. */
  endsFolded(name: string, level: number): boolean {
    if (level >= FOLD_DEPTH || !this.#folded.get(name)) return false;
    add(this.#folded, name, -1);
    this.append(new Element(name, {}));
    return true;
  }

  #count(name: string, change: number): void {
    const count = this.#counts.get(name);
    if (count) count.open += change;
    else this.#counts.set(name, { open: change });
  }

  /** Moves the innermost levels up the tree. Document order and the structure near any text stay as they were. */
  #fold(): void {
    const closed = this.#stack.splice(FOLD_DEPTH, MAX_TREE_DEPTH - FOLD_DEPTH - KEPT_LEVELS);
    for (const { name } of closed) {
      this.#count(name, -1);
      add(this.#folded, name, 1);
    }
    const moved = this.#stack[FOLD_DEPTH] as Element;
    moved.parent?.children.pop();
    if (moved.prev) moved.prev.next = null;
    this.append(moved, this.#stack[FOLD_DEPTH - 1]);
  }
}

function add(counts: Map<string, number>, name: string, change: number): void {
  counts.set(name, (counts.get(name) ?? 0) + change);
}

// Which open elements a tag closes: the part of the HTML standard's tree construction that moves text.

const TABLE_SCOPE = wordSet('table template');
const SCOPE = wordSet('table template td th caption object');
const PARAGRAPH_SCOPE = new Set([...SCOPE, 'button']);
const LIST_SCOPE = new Set([...SCOPE, 'ul', 'ol', 'menu', 'dir', 'dl', 'blockquote']);
const TABLE_PARTS = wordSet('table caption thead tbody tfoot tr td th');
export const HEAD_CONTENT = wordSet('base link meta noscript script style template title');
/** These close with all that is in them, where `</b>` would wait for an open block. */
const CONTAINERS = wordSet('button select svg math object template noscript video audio canvas head');
const FOREIGN_HTML = wordSet('foreignobject desc title annotation-xml mtext');

const CELLS = ['td', 'th', 'caption'];
const SECTIONS = [...CELLS, 'tr', 'thead', 'tbody', 'tfoot'];
const IMPLIED_ENDS = new Map<string, [names: string[], barriers: ReadonlySet<string>]>([
  ['li', [['li'], LIST_SCOPE]],
  ['dt', [['dt', 'dd'], LIST_SCOPE]],
  ['dd', [['dt', 'dd'], LIST_SCOPE]],
  ['td', [CELLS, TABLE_SCOPE]],
  ['th', [CELLS, TABLE_SCOPE]],
  ['tr', [[...CELLS, 'tr'], TABLE_SCOPE]],
  ['thead', [SECTIONS, TABLE_SCOPE]],
  ['tbody', [SECTIONS, TABLE_SCOPE]],
  ['tfoot', [SECTIONS, TABLE_SCOPE]],
  ['a', [['a'], BLOCKS]],
  ['button', [['button'], SCOPE]],
  ['option', [['option'], SCOPE]],
  ['input', [['select'], SCOPE]],
  ['rt', [['rt', 'rp'], BLOCKS]],
  ['rp', [['rt', 'rp'], BLOCKS]],
]);

function closeBeforeStartTag(open: OpenElements, name: string): void {
  if (isInHead(open) && !HEAD_CONTENT.has(name)) open.closeFrom(open.depth - 1);
  if (BLOCKS.has(name)) {
    // An icon that was never closed must not swallow the page.
    close(open, 'svg', FOREIGN_HTML);
    close(open, 'p', PARAGRAPH_SCOPE);
    if (HEADINGS.has(name) && HEADINGS.has(currentName(open))) open.closeFrom(open.depth - 1);
  }
  const implied = IMPLIED_ENDS.get(name);
  if (implied) for (const each of implied[0]) close(open, each, implied[1]);
}

function closeAtEndTag(open: OpenElements, name: string): void {
  // What follows `</body>` is shown as part of the body.
  if (name === 'body' || name === 'html' || open.closeIfCurrent(name)) return;
  const level = open.find(name, TABLE_PARTS.has(name) ? TABLE_SCOPE : name === 'li' ? LIST_SCOPE : SCOPE);
  if (open.endsFolded(name, level)) return;
  if (level < 0) {
    if (name === 'p' || name === 'br') open.append(new Element(name, {}));
    else if (HEADINGS.has(name)) for (const heading of HEADINGS) close(open, heading, SCOPE);
  } else if (level === open.depth - 1 || BLOCKS.has(name) || CONTAINERS.has(name) || open.find(name, BLOCKS) >= 0) {
    open.closeFrom(level);
  } else {
    // In `<b><p>wo</b>rd</p>` the paragraph goes on, and the word stays whole.
    open.closeLater(level);
  }
}

/** Within SVG and MathML, `/>` closes an element and `<title>` or `<style>` holds ordinary markup. */
function isInForeignContent(open: OpenElements): boolean {
  return open.has('svg') || open.has('math');
}

function isInHead(open: OpenElements): boolean {
  return currentName(open) === 'head';
}

function currentName(open: OpenElements): string {
  return isElement(open.current) ? open.current.name : '';
}

function close(open: OpenElements, name: string, barriers: ReadonlySet<string>): void {
  const level = open.find(name, barriers);
  if (level >= 0) open.closeFrom(level);
}
