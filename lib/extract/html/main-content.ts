import type { Document, Element, ParentNode } from 'domhandler';
import { dispensable, MIN_CONTENT_CHARS, MIN_STORY_CHARS, type Pruned, prune } from './boilerplate.ts';
import { findExtras } from './extras.ts';
import { elementsWithin, neighbour, parentOf } from './nearby.ts';
import { signalOf } from './signals.ts';
import { findSmallPrint } from './small-print.ts';
import { proseOf, type Region, surveyPage, type Tally } from './survey.ts';

/** A view of a tree, which itself stays whole for other readers. */
export interface Content {
  roots: ParentNode[];
  /** Left out, with all that they hold. */
  omitted: ReadonlySet<Element>;
  /** Those of them that the user named. Not even an icon's label is taken from these. */
  ignored?: ReadonlySet<Element>;
}

export interface MainContent extends Content {
  /** Menus, footers and the like. Some are not omitted where the page would say nothing without them. */
  boilerplate: Element[];
  /** There is no text but theirs. */
  isBlank: boolean;
}

const MAX_CHAPTER_LINK_SHARE = 0.125;

/** A part of the content that stands outside `main`, and the regions within it that go. */
interface Addition {
  element: Element;
  dropped: Region[];
}

export function findMainContent(document: Document, ignored?: ReadonlySet<Element>): MainContent {
  const page = surveyPage(document, ignored);
  const { isDiscussion } = page;
  const whole = prune(page, { isDiscussion });
  const mains = findMains(whole);
  const mainChars = mains.reduce((sum, main) => sum + main.chars, 0);
  // Some templates close `main` early, or put it around a caption.
  const trustsMain = mainChars >= MIN_CONTENT_CHARS || (mainChars > 0 && proseOf(whole.kept) < 5 * MIN_CONTENT_CHARS);

  const boilerplate = whole.dropped.map((region) => region.element);
  const omitted = page.furniture;
  const dropped = trustsMain ? mains.flatMap((main) => dispensable(prune(main, { isDiscussion }))) : dispensable(whole);
  for (const region of dropped) omitted.add(region.element);
  const roots: ParentNode[] = trustsMain ? mains.map((main) => main.element) : [document];
  const lastMain = trustsMain ? mains.at(-1) : undefined;
  for (const sequel of lastMain ? findSequels(lastMain, page, ignored) : []) {
    roots.push(sequel.element);
    for (const region of sequel.dropped) omitted.add(region.element);
  }
  const content = { roots, omitted, ignored, boilerplate, isBlank: whole.kept.chars === 0 };
  for (const element of findSmallPrint(content)) omitted.add(element);

  // A page's title often stands in a banner above its content.
  const isTitled = (trustsMain ? mains : whole.landmarks).some((region) => findTitle([region]));
  const title = isTitled ? undefined : findTitle(trustsMain ? page.regions : dropped);
  if (title && title.linkChars === 0) {
    for (const hidden of title.regions) omitted.add(hidden.element);
    const introduction = trustsMain ? findIntroduction(title.element, ignored) : undefined;
    for (const region of introduction?.dropped ?? []) omitted.add(region.element);
    roots.unshift(title.element, ...(introduction ? [introduction.element] : []));
  }
  for (const element of findExtras(content, page.anchors)) omitted.add(element);
  return content;
}

/** What the user chose is kept whole, menus and all, but for what is never shown. */
export function chosenContent(roots: Element[], ignored: ReadonlySet<Element>): MainContent {
  const omitted = new Set<Element>();
  const omitHidden = (regions: Region[]): void => {
    for (const region of regions) {
      if (region.signal === 'hidden') omitted.add(region.element);
      else omitHidden(region.regions);
    }
  };
  for (const root of roots) {
    const { furniture, regions } = surveyPage(root, ignored);
    for (const element of furniture) omitted.add(element);
    omitHidden(regions);
  }
  return { roots, omitted, ignored, boilerplate: [], isBlank: false };
}

function findMains({ landmarks }: Pruned): Region[] {
  const mains = landmarks.filter((region) => region.signal === 'main' && region.chars > 0);
  return mains.length > 0 ? [...mains, ...landmarks.filter((region) => region.signal === 'streamed')] : [];
}

function findTitle(regions: Region[]): Region | undefined {
  for (const region of regions) {
    if (region.signal === 'title') return region;
    const inner = ['header', 'main', 'streamed'].includes(region.signal) && findTitle(region.regions);
    if (inner) return inner;
  }
  return undefined;
}

/** Finds the paragraphs right below a title that stands above `main`, such as an API's description. */
function findIntroduction(title: Element, ignored?: ReadonlySet<Element>): Addition | undefined {
  const parent = parentOf(title);
  const element = neighbour(parent?.name === 'hgroup' ? parent : title, 'next');
  if (!element || ignored?.has(element) || signalOf(element)) return undefined;
  if (![element, ...elementsWithin(element, 3)].some(({ name }) => name === 'p')) return undefined;
  const area = surveyPage(element, ignored);
  return area.mains === 0 && proseOf(area) > area.linkChars ? { element, dropped: prune(area).dropped } : undefined;
}

/**
 * Finds what a template puts after `main`, and is content all the same: a whole chapter, such as a shop's guide below its
 * goods, or the larger part of a listing.
 */
function findSequels(main: Region, page: Tally, ignored?: ReadonlySet<Element>): Addition[] {
  const sequels: Addition[] = [];
  for (let outer: Element | undefined = main.element; outer && outer.name !== 'body'; outer = parentOf(outer)) {
    for (let element = neighbour(outer, 'next'); element; element = neighbour(element, 'next')) {
      if (ignored?.has(element) || signalOf(element)) continue;
      const { kept, dropped } = prune(surveyPage(element, ignored), { within: page });
      const isChapter = proseOf(kept) > MIN_STORY_CHARS && kept.linkChars < MAX_CHAPTER_LINK_SHARE * kept.chars;
      const isLargerPart = proseOf(kept) > Math.max(MIN_CONTENT_CHARS, 2 * main.chars);
      // One with a title is the next story.
      const isOther = kept.titles > 0 || dropped.some(({ signal, within }) => signal === 'footer' && within === '');
      if ((isChapter || isLargerPart) && kept.headings > 0 && !isOther) sequels.push({ element, dropped });
    }
  }
  return sequels;
}
