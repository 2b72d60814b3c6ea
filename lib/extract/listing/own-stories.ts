/** Of the links that look like articles, those that a section lists as its own. */
import type { Element } from 'domhandler';
import { parentOf } from '../html/nearby.ts';
import { type Candidate, HEADLINE_WORDS } from './candidates.ts';
import { countWords, SENTENCE_WORDS, shapeOf, type UrlShape } from './url-shape.ts';
import { isAnnex } from './vocabulary.ts';

/** With fewer stories than this left, what a rule would leave out is the page's list. */
const MIN_OWN_STORIES = 2;
const MAX_LEAD_STORIES = 5;
const MAX_TEASER_LEVELS = 8;
const MAX_ANNEX_SHARE = 0.75;
const STORY_NUMBER = /\d{6,}/g;

/** Leaves out the site's menus and rankings, and the links that only go with a story. The order stays. */
export function ownStories(articles: Candidate[], pageUrl: string): Candidate[] {
  const page = shapeOf(new URL(pageUrl));
  let own = articles;
  for (const find of [findInMenus, findInMargins, findAnnexes, findMentions, findSideLinks]) {
    const others = new Set(find(own, page));
    if (own.length - others.size >= MIN_OWN_STORIES) own = own.filter((each) => !others.has(each));
  }
  return own;
}

function findInMenus(articles: Candidate[]): Candidate[] {
  return articles.filter(({ anchor }) => anchor?.zone === 'menu');
}

/** The header and the sidebars, which are the same in every section. A front page's sidebars are its own. */
function findInMargins(articles: Candidate[], page: UrlShape): Candidate[] {
  const inHeader = articles.filter(({ anchor }) => anchor?.zone === 'header' && !anchor.isInMain);
  const isLead = ({ anchor }: Candidate): boolean => !!anchor?.isHeading && inHeader.length <= MAX_LEAD_STORIES;
  const inSidebar = articles.filter(({ anchor }) => anchor?.zone === 'sidebar' && page.segments.length > 0);
  const found = [...inHeader.filter((each) => !isLead(each)), ...inSidebar];
  // Without `main` to say where the list is, a wrapper's name may be all that speaks against it.
  const hasMain = articles.some(({ anchor }) => anchor?.isInMain && anchor.zone === 'content');
  return hasMain || found.length * 2 <= articles.length ? found : [];
}

/** Forum threads, transcripts and the like, unless the page is one of their own lists. */
function findAnnexes(articles: Candidate[], page: UrlShape): Candidate[] {
  const found = articles.filter(({ shape }) => isAnnex(shape));
  return isAnnex(page) || found.length > MAX_ANNEX_SHARE * articles.length ? [] : found;
}

/** Older stories that a summary refers to. Where most links stand in sentences, the page is a digest. */
function findMentions(articles: Candidate[]): Candidate[] {
  const found = articles.filter(({ anchor, isInItemList }) => anchor?.isInSentence && !isInItemList);
  return found.length * 2 <= articles.length ? found : [];
}

/** What a teaser links to besides its story: the writer, the source, the comments, the same story in another form. */
function findSideLinks(articles: Candidate[]): Candidate[] {
  const hasHeadings = articles.filter(({ anchor }) => anchor?.isHeading).length >= MIN_OWN_STORIES;
  const headlines = articles.filter(({ anchor }) =>
    hasHeadings ? anchor?.isHeading : countWords(anchor?.text ?? '') > HEADLINE_WORDS,
  );
  const storyOf = teaserReader(headlines);
  const routes = new Set(headlines.map(({ shape }) => shape.template));
  const beside = articles.flatMap((link) => {
    const story = link.isInItemList || routes.has(link.shape.template) ? undefined : storyOf(link);
    return story ? [{ link, story }] : [];
  });
  // A template gives one teaser after another the same kind of side link. Stories under a lead stand there once.
  const byFolder = Map.groupBy(beside, ({ link }) => link.shape.segments[0]);
  const isRepeated = ({ shape }: Candidate): boolean => {
    const alike = byFolder.get(shape.segments[0]) ?? [];
    return alike[0]?.story !== alike.at(-1)?.story;
  };
  const isName = (link: Candidate): boolean =>
    !link.shape.isDated && link.shape.slugWords < SENTENCE_WORDS && link.titleWords < SENTENCE_WORDS;
  return beside
    .filter(({ link, story }) => hasSameNumber(story.shape, link.shape) || (isName(link) && isRepeated(link)))
    .map(({ link }) => link);
}

/** Tells the story in whose teaser a link stands: the nearest box around it with a headline has only that one. */
function teaserReader(headlines: Candidate[]): (link: Candidate) => Candidate | undefined {
  const owners = new Map<Element, Candidate | undefined>();
  for (const story of headlines)
    for (const box of boxesAround(story)) owners.set(box, owners.has(box) ? undefined : story);
  return (link) => {
    const teaser = boxesAround(link).find((box) => owners.has(box));
    return teaser && owners.get(teaser);
  };
}

function boxesAround({ anchor }: Candidate): Element[] {
  const boxes: Element[] = [];
  for (let box = anchor && parentOf(anchor.element); box && boxes.length < MAX_TEASER_LEVELS; box = parentOf(box)) {
    boxes.push(box);
    if (box.name === 'article') break;
  }
  return boxes;
}

/** One address has no number but the other's: `/news/4711234/otters` and `/audio/4711234`. */
function hasSameNumber(story: UrlShape, other: UrlShape): boolean {
  const numbers = other.segments.join('/').match(STORY_NUMBER);
  const path = story.segments.join('/');
  return other.slugWords < HEADLINE_WORDS && !!numbers?.every((number) => path.includes(number));
}
