import type { Element, ParentNode } from 'domhandler';
import { HEADINGS, isElement, isText, wordSet } from './elements.ts';
import { type Signal, signalOf } from './signals.ts';

/** Amounts within a part of a page. Characters are counted without white space. */
export interface Tally {
  chars: number;
  linkChars: number;
  headingChars: number;
  links: number;
  buttons: number;
  /** `h1` and `article` elements, which mark where the content is. */
  marks: number;
  mains: number;
  titles: number;
  headings: number;
}

/** An element that may be the content or may have to be left out. */
export interface Region extends Tally {
  element: Element;
  /** `title` is an `h1`; `linkBar` is a block of links that comes before any heading. */
  signal: Signal | 'title' | 'linkBar';
  /** The innermost element around it that gives a header, footer or aside a narrower meaning. */
  within: string;
  /** The outermost regions inside it. */
  regions: Region[];
}

export interface Survey extends Tally {
  regions: Region[];
  /** Elements that are never text to read. */
  furniture: Set<Element>;
  /** The ids and names that a link can lead to. */
  anchors: string[];
  /** Its structured data says that it is a forum's thread, or a question with answers. */
  isDiscussion: boolean;
}

const SECTIONING = wordSet('article section blockquote figure');
const LINK_BARS = wordSet('div ul p table td center');
const MIN_BAR_LINKS = 3;
const MIN_ANSWER_CHARS = 40;
const DISCUSSION = /\b(?:DiscussionForumPosting|QAPage)\b/;
const PERMALINK_TEXT = /^\s*(?:[¶#§]|🔗)\s*$/u;

/** Measures a page in one pass. Hidden text counts for its own region alone. */
export function surveyPage(root: ParentNode, ignored?: ReadonlySet<Element>): Survey {
  const surveyor = new Surveyor(ignored);
  surveyor.visitChildren(root, '', false, false);
  const { regions, furniture, anchors, isDiscussion, total } = surveyor;
  return { regions, furniture, anchors, isDiscussion, ...total };
}

const NOTHING: Tally = {
  chars: 0,
  linkChars: 0,
  headingChars: 0,
  links: 0,
  buttons: 0,
  marks: 0,
  mains: 0,
  titles: 0,
  headings: 0,
};

class Surveyor {
  readonly furniture = new Set<Element>();
  readonly anchors: string[] = [];
  readonly regions: Region[] = [];
  isDiscussion = false;
  total = subtract(NOTHING, NOTHING);
  readonly #ignored: ReadonlySet<Element> | undefined;

  constructor(ignored?: ReadonlySet<Element>) {
    this.#ignored = ignored;
  }

  visitChildren(parent: ParentNode, within: string, isInLink: boolean, isInHeading: boolean): void {
    for (const node of parent.children) {
      if (isElement(node)) this.#visit(node, within, isInLink, isInHeading);
      else if (isText(node)) {
        const chars = countVisible(node.data);
        this.total.chars += chars;
        if (isInHeading) this.total.headingChars += chars;
        if (isInLink) this.total.linkChars += chars;
      }
    }
  }

  #visit(element: Element, within: string, isInLink: boolean, isInHeading: boolean): void {
    const { name } = element;
    const { total } = this;
    const anchor = element.attribs.id ?? (name === 'a' ? element.attribs.name : undefined);
    if (anchor) this.anchors.push(anchor);
    if (name === 'script' || element.children.length > 1) this.isDiscussion ||= declaresDiscussion(element);
    const isLink = name === 'a' && element.attribs.href !== undefined;
    let signal: Region['signal'] | undefined = this.#ignored?.has(element) ? 'furniture' : signalOf(element);
    if (signal === 'furniture' || (isLink && isPermalink(element)) || (name === 'a' && isToggle(element))) {
      if (name === 'button' || name === 'input') total.buttons++;
      this.furniture.add(element);
      return;
    }
    if (name === 'h1') signal ??= 'title';
    else if (total.headingChars === 0 && LINK_BARS.has(name)) signal ??= 'linkBar';
    // A copy with the same shape as every other tally, which a spread would not give.
    const before = signal && subtract(total, NOTHING);
    const firstInner = this.regions.length;

    if (isLink) total.links++;
    if (name === 'h1' || name === 'article') total.marks++;
    const isHeading = HEADINGS.has(name);
    if (isHeading) total.headings++;
    if (name === 'h1') total.titles++;
    if (signal === 'main') total.mains++;
    const inner = SECTIONING.has(name) ? name : signal === 'main' || signal === 'comments' ? signal : within;
    this.visitChildren(element, inner, isInLink || isLink, isInHeading || isHeading);
    if (signal && before) this.#endRegion({ element, signal, within }, before, firstInner);
  }

  #endRegion(region: Pick<Region, 'element' | 'signal' | 'within'>, before: Tally, firstInner: number): void {
    const { element, within } = region;
    const { total, regions } = this;
    if (region.signal === 'linkBar' && (total.headingChars > 0 || total.links - before.links < MIN_BAR_LINKS)) return;
    const own = subtract(total, before);
    if (region.signal === 'folded' && own.chars >= MIN_ANSWER_CHARS && own.linkChars * 4 < own.chars) return;
    const signal = region.signal === 'folded' ? 'hidden' : region.signal;
    regions.push({ element, signal, within, regions: regions.splice(firstInner), ...own });
    if (signal === 'hidden') this.total = before;
  }
}

/** The characters outside links. */
export function proseOf(tally: Tally): number {
  return tally.chars - tally.linkChars;
}

export function subtract(whole: Tally, part: Tally): Tally {
  return {
    chars: whole.chars - part.chars,
    linkChars: whole.linkChars - part.linkChars,
    headingChars: whole.headingChars - part.headingChars,
    links: whole.links - part.links,
    buttons: whole.buttons - part.buttons,
    marks: whole.marks - part.marks,
    mains: whole.mains - part.mains,
    titles: whole.titles - part.titles,
    headings: whole.headings - part.headings,
  };
}

function declaresDiscussion({ name, attribs, children: [data] }: Element): boolean {
  if (name !== 'script') return attribs.itemtype !== undefined && DISCUSSION.test(attribs.itemtype);
  return attribs.type === 'application/ld+json' && !!data && isText(data) && DISCUSSION.test(data.data);
}

function isPermalink({ attribs, children }: Element): boolean {
  const [only] = children;
  return (
    !!attribs.href?.includes('#') && children.length === 1 && !!only && isText(only) && PERMALINK_TEXT.test(only.data)
  );
}

/** A script's switch for a part of the page that is folded away, such as "► Contents". */
function isToggle({ attribs, children }: Element): boolean {
  if (attribs.onclick === undefined || attribs.href !== undefined) return false;
  const first = children.find((node) => !isText(node) || node.data.trim());
  const mark = first && isElement(first) ? first.children[0] : first;
  return !!mark && isText(mark) && /^\s*[►▶▸]/.test(mark.data);
}

export function countVisible(text: string): number {
  let count = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 0x20 && code !== 0xa0) count++;
  }
  return count;
}
