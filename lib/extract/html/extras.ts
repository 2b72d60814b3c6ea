/** What surrounds the content though no tag or name says so. It is told by its shape, in any language. */
import { unescape as percentDecode } from 'node:querystring';
import type { Element } from 'domhandler';
import { type Box, isSection, measureBoxes } from './boxes.ts';
import { HEADINGS, isElement, wordSet } from './elements.ts';
import { findAroundProduct } from './goods.ts';
import type { Content } from './main-content.ts';
import { elementsWithin } from './nearby.ts';
import { repeatFinder } from './repeats.ts';
import { findSideShelves } from './shelves.ts';
import { headsTeasers, isTableOfContents, MAX_TEASER_CHARS, MIN_TEASERS } from './signals.ts';
import { tabsOf } from './tabs.ts';

/** These arrange a page. Paragraphs, headings, tables and the like are its text. */
const LAYOUT = wordSet('div section aside form fieldset header footer article');
const GROUPS = new Set([...LAYOUT, ...wordSet('ul ol blockquote details')]);
/** With less prose, a page has no body that the rest could be said to surround. */
const MIN_BODY_PROSE = 1000;
const BODY_SHARE = 0.65;
/** A smaller share of all the text is a note beside a listing. */
const MIN_BODY_SIZE = 0.3;
const MAX_SHARE_ABOVE_TITLE = 0.3;
const PROSE_PAGE_SHARE = 0.55;
const MIN_MANUAL_REFERENCES = 2;
const MIN_CONTENTS_LINKS = 3;
const MAX_LABEL_CHARS = 25;
const MAX_FIELD_CHARS = 80;

/** Finds the blocks to leave out. `anchors` are the ids and names that links within the page can lead to. */
export function findExtras(content: Content, anchors: string[]): Element[] {
  const page = measureBoxes(content);
  const isProsePage = page.prose >= MIN_BODY_PROSE && page.prose > PROSE_PAGE_SHARE * page.chars;
  const extras = new Set(page.prose >= MIN_BODY_PROSE ? findAroundBody(page) : []);
  const isManual = page.references >= MIN_MANUAL_REFERENCES;
  for (const box of [...findSideShelves(page, isManual), ...findAroundProduct(page)]) extras.add(box);
  if (!isManual) for (const box of findAboveTitle(page)) extras.add(box);
  const isRepeat = repeatFinder(content, (box) => GROUPS.has(box.element.name));
  const isContents = contentsFinder(anchors);
  let heading: Box | undefined;

  function isFiller(box: Box): boolean {
    if (box.references > 0 || !GROUPS.has(box.element.name)) return false;
    if (isRepeat({ box, heading }) || isTeasers(box)) return true;
    return !isTile(box) && (isForm(box) || (isProsePage && isWidget(box))) && !hasTabbedText(box);
  }

  /** In a manual or a section, the author means each list of links and each repetition. */
  function visit({ children }: Box, isAuthored: boolean, above?: Box): void {
    for (const [index, box] of children.entries()) {
      if (HEADINGS.has(box.element.name)) heading = box;
      if (box.children.length === 0 && !GROUPS.has(box.element.name)) continue;
      const mayGo = !box.isVital && box.chars * 2 <= page.chars;
      const before = children[index - 1] ?? above;
      const isOwn = isAuthored || isSection(box);
      if (mayGo && (isContents(box, before) || (!isOwn && isFiller(box)))) extras.add(box);
      if (!extras.has(box)) visit(box, isOwn, before);
    }
  }

  visit(page, isManual);
  return Array.from(extras, (box) => box.element);
}

/**
 * Follows most of the prose down through the layout, as far as the running text. The boxes that come after it on the
 * way are further reading, offers and appeals. Those before it are its title, summary and price, and stay.
 */
function findAroundBody(page: Box): Box[] {
  let found: Box[] = [];
  let { children } = page;
  while (!children.some(isParagraph)) {
    const at = children.findIndex(
      (box) => box.prose > BODY_SHARE * page.prose && box.chars > MIN_BODY_SIZE * page.chars,
    );
    const body = children[at];
    if (!body) break;
    found = found.concat(children.slice(at + 1).filter((box) => isAfterthought(box, body)));
    if (isSection(body)) break;
    children = body.children;
  }
  return found;
}

/** Finds the site's own notices: boxes with links or controls that stand above the title, and say little beside the page. */
function findAboveTitle(page: Box): Box[] {
  const above: Box[] = [];
  let box = page;
  while (box.element.name !== 'h1') {
    const titled = box.children.find(({ titles }) => titles > 0);
    if (!titled) return [];
    above.push(...box.children.slice(0, box.children.indexOf(titled)));
    box = titled;
  }
  const chars = above.reduce((sum, each) => sum + each.chars, 0);
  if (chars > MAX_SHARE_ABOVE_TITLE * page.chars) return [];
  return above.filter((each) => LAYOUT.has(each.element.name) && each.links + each.buttons > 0 && !isSection(each));
}

function isAfterthought(box: Box, body: Box): boolean {
  if (box.isVital || box.references > 0 || box.chars > body.chars || isSection(box)) return false;
  const { name, attribs } = box.element;
  const isNextPart = name === body.element.name && unshaded(attribs.class) === unshaded(body.element.attribs.class);
  return LAYOUT.has(name) && !isNextPart && box.links + box.images + box.buttons + box.fields > 0;
}

/** Forums shade every other post, by a class such as `bg2` or `even`. */
function unshaded(names = ''): string {
  return names.replace(/(?<=bg|row|alt)\d?\b|\b(?:odd|even)\b/g, '');
}

function isParagraph({ element, prose }: Box): boolean {
  return element.name === 'p' && prose > 0;
}

/** A shop's tile is what its page offers, whatever colours it lets one choose and however much prose stands below. */
function isTile({ prices, images, headings, fields }: Box): boolean {
  return prices > 0 && (images > 0 || (headings > 0 && fields === 0));
}

/** Links or short labels, with no sentence among them: a row of tags, a share bar, a poster's rank and count. */
function isWidget(box: Box): boolean {
  if (box.prose > 0 || !LAYOUT.has(box.element.name)) return false;
  if (box.links > 1 && box.linkChars > 0.6 * box.chars) return true;
  return box.links + box.buttons > 0 && box.lines > 1 && box.chars < MAX_LABEL_CHARS * box.lines;
}

/** Links to other pages under a heading that says so, however deep that heading is wrapped. */
function isTeasers(box: Box): boolean {
  if (box.links < MIN_TEASERS || box.chars > MAX_TEASER_CHARS * box.links) return false;
  let opening = box;
  while (opening.children[0]) opening = opening.children[0];
  return headsTeasers(opening.element);
}

/** Little but the labels of controls: filters, a sign-up, a reply. */
function isForm({ fields, chars, prose }: Box): boolean {
  return chars < MAX_FIELD_CHARS * fields && prose * 2 < chars;
}

/** The switches of tabs are controls, and their panes may say little. */
function hasTabbedText({ element, chars, linkChars }: Box): boolean {
  return linkChars * 2 < chars && [element, ...elementsWithin(element, 30)].some((each) => tabsOf(each).length > 1);
}

/** Tells a page's own table of contents: links that all lead to places in the same page. */
function contentsFinder(anchors: string[]): (box: Box, before: Box | undefined) => boolean {
  let known: Set<string> | undefined;
  const leadsWithin = ({ name, attribs, children }: Element): boolean => {
    if (name !== 'a' || !attribs.href) return children.every((node) => !isElement(node) || leadsWithin(node));
    known ??= new Set(anchors);
    return known.has(percentDecode(attribs.href.slice(attribs.href.indexOf('#') + 1)));
  };
  return ({ element, links, jumps, chars, linkChars, lines, headings }, before) => {
    const isList = links >= MIN_CONTENTS_LINKS && jumps === links && lines >= links && headings <= 1;
    if (!isList || linkChars <= 0.7 * chars || isInItem(element)) return false;
    // A bare list below a paragraph goes on with that paragraph.
    const isIntroduced = before?.element.name === 'p' && lines === links && !isTableOfContents(element);
    return !isIntroduced && leadsWithin(element);
  };
}

/** A branch of a longer list goes or stays with that list. */
function isInItem(element: Element): boolean {
  return [element, element.parent as Element].some(({ name }) => name === 'li' || name === 'dd');
}
