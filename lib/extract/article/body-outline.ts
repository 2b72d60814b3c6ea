/** A page as the lines that a reader sees, and the boxes that they stand in. */
import type { Document, Element, ParentNode } from 'domhandler';
import { BLOCKS, HEADINGS, isElement, isText, PREFORMATTED, wordSet } from '../html/elements.ts';
import { signalReader } from '../html/signals.ts';
import { countVisible } from '../html/survey.ts';
import { gapOf, preformattedText } from '../html/text.ts';
import { collapseSpace } from '../strings.ts';
import { type Part, partReader } from './body-names.ts';

/** Characters are counted without white space. */
interface Amounts {
  chars: number;
  linkChars: number;
}

export interface Line extends Amounts {
  text: string;
  box: Box;
  /** All of it is in italics or small print. */
  isAside: boolean;
  /** It comes straight after a picture. */
  isBelowImage: boolean;
}

export interface Box extends Amounts {
  name: string;
  className: string;
  part: Part | undefined;
  parent: Box | undefined;
  /** Only those that hold text. */
  children: Box[];
  /** Its lines are those from `start` up to `end`. */
  start: number;
  end: number;
  images: number;
}

export interface Outline {
  page: Box;
  lines: Line[];
}

const ASIDE_TAGS = wordSet('i em small');
const NOTHING = new Set<Element>();

export function outlineOf(document: Document): Outline {
  const [signalOf, partOf] = [signalReader(), partReader()];
  const lines: Line[] = [];
  const page = newBox('', '', undefined, undefined, 0);
  let box = page;
  let [text, chars, linkChars, asideChars, isBelowImage] = ['', 0, 0, 0, false];

  function endLine(isVerbatim = false): void {
    if (chars > 0) {
      const shown = isVerbatim ? text : collapseSpace(text).trim();
      lines.push({ text: shown, box, chars, linkChars, isAside: asideChars >= 0.9 * chars, isBelowImage });
      box.chars += chars;
      box.linkChars += linkChars;
      isBelowImage = false;
    }
    text = '';
    chars = linkChars = asideChars = 0;
  }

  function visitChildren(parent: ParentNode, isInLink: boolean, isAside: boolean): void {
    for (const node of parent.children) {
      if (isElement(node)) visit(node, isInLink, isAside);
      else if (isText(node)) {
        const count = countVisible(node.data);
        text += node.data;
        chars += count;
        if (isInLink) linkChars += count;
        if (isAside) asideChars += count;
      }
    }
  }

  function visit(element: Element, isInLink: boolean, isAside: boolean): void {
    const { name, attribs } = element;
    if (name === 'br' || name === 'hr') endLine();
    if (name === 'img') {
      box.images++;
      isBelowImage ||= chars === 0;
    }
    if (element.children.length === 0) return;
    const signal = signalOf(element);
    if (signal === 'furniture' || (signal === 'hidden' && !attribs.itemprop?.includes('articleBody'))) {
      text += gapOf(element);
      return;
    }
    const part = partOf(element);
    const isLink = isInLink || (name === 'a' && !!attribs.href && !isAnchorOfHeading(attribs.href, box));
    // A name or a date within a sentence is a part of that sentence.
    const isBox = BLOCKS.has(name) || (part !== undefined && chars === 0 && !startsSentence(element));
    if (isBox) open(element, part);
    if (PREFORMATTED.has(name)) {
      text = preformattedText(element, NOTHING);
      chars = countVisible(text);
      endLine(true);
    } else visitChildren(element, isLink, isAside || ASIDE_TAGS.has(name));
    if (isBox) close();
  }

  function open({ name, attribs }: Element, part: Part | undefined): void {
    endLine();
    box = newBox(name, attribs.class ?? '', part, box, lines.length);
  }

  function close(): void {
    endLine();
    const inner = box;
    inner.end = lines.length;
    box = inner.parent ?? page;
    box.chars += inner.chars;
    box.linkChars += inner.linkChars;
    box.images += inner.images;
    if (inner.chars > 0) box.children.push(inner);
  }

  visitChildren(document, false, false);
  endLine();
  page.end = lines.length;
  return { page, lines };
}

/** The box itself, or the nearest one around it, that passes the test. */
export function closest(box: Box | undefined, isWanted: (box: Box) => boolean): Box | undefined {
  let outer = box;
  while (outer && !isWanted(outer)) outer = outer.parent;
  return outer;
}

export function holds(box: Box, lineIndex: number): boolean {
  return box.start <= lineIndex && lineIndex < box.end;
}

function newBox(name: string, className: string, part: Part | undefined, parent: Box | undefined, start: number): Box {
  return { name, className, part, parent, children: [], start, end: start, chars: 0, linkChars: 0, images: 0 };
}

function isAnchorOfHeading(href: string, { name }: Box): boolean {
  return href.startsWith('#') && HEADINGS.has(name);
}

function startsSentence({ next, parent }: Element): boolean {
  return !!next && isText(next) && (parent as Element).name === 'p' && countVisible(next.data) > 0;
}
