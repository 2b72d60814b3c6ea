/** Which named regions of a page go. A name is only a suspicion, which what the region holds must bear out. */
import { isTableOfContents, MAX_TEASER_CHARS, MIN_TEASERS } from './signals.ts';
import { proseOf, type Region, subtract, type Tally } from './survey.ts';

/** Less than this is a label or a notice, not a page's content. */
export const MIN_CONTENT_CHARS = 200;
/** Below less than this, comments are a thread and what the page is about. */
export const MIN_STORY_CHARS = 1000;
/** What is hidden is the page itself if it says this many times more than what is shown. */
const HIDDEN_PAGE_RATIO = 50;
/** Links that say more are cards, each with its description. */
const MAX_MENU_ITEM_CHARS = 80;
const LAYOUT_SIGNALS: Region['signal'][] = ['aside', 'header', 'navigation'];
const LANDMARKS: Region['signal'][] = ['main', 'streamed', 'title'];
const LINK_SIGNALS: Region['signal'][] = ['navigation', 'menu', 'linkBar'];

type Area = Tally & { regions: Region[] };

/** What stays of an area, and the outermost regions that go. */
export interface Pruned {
  kept: Tally;
  dropped: Region[];
  /** Those kept that are among `LANDMARKS`, outermost only. */
  landmarks: Region[];
}

/** Takes the boilerplate out of an area. Its regions are weighed against all that it lies `within`. */
export function prune(area: Area, { isDiscussion = false, within = area as Tally } = {}): Pruned {
  const pruned: Pruned = { kept: area, dropped: [], landmarks: [] };
  const visit = (regions: Region[], isInMain: boolean, isInThread: boolean): void => {
    for (const region of regions) {
      const isThread = region.signal === 'comments' && (isInThread || holdsReplies(region, within, isDiscussion));
      if (!isThread && isBoilerplate(region, within)) {
        pruned.dropped.push(region);
        if (region.signal !== 'hidden') pruned.kept = subtract(pruned.kept, region);
        continue;
      }
      if (!isInMain && LANDMARKS.includes(region.signal)) pruned.landmarks.push(region);
      visit(
        region.regions,
        isInMain || region.signal === 'main' || region.signal === 'streamed',
        isInThread || isThread,
      );
    }
  };
  visit(area.regions, false, false);
  return pruned;
}

function isBoilerplate(region: Region, area: Tally): boolean {
  const { signal, within } = region;
  if (signal === 'hidden') return true;
  if (LANDMARKS.includes(signal) || wrapsContent(region, area)) return false;
  const isMostlyLinks = region.linkChars * 2 > region.chars;
  const isInText = within !== '' && within !== 'main';
  switch (signal) {
    case 'header':
      return within === '' ? !opensDocument(region, area) : isMostlyLinks && region.headingChars === 0;
    case 'footer':
      return within !== 'blockquote' && within !== 'figure' && (within !== 'section' || isMostlyLinks);
    case 'aside':
      return !isInText || isMostlyLinks;
    case 'menu':
      return isMostlyLinks && region.marks === 0 && region.linkChars <= MAX_MENU_ITEM_CHARS * region.links;
    case 'teasers':
      return isTeasers(region) && region.chars * 2 < area.chars;
    case 'profile':
      return region.titles === 0 && region.chars * 2 < area.chars;
    case 'consent':
      return (
        (region.buttons > 0 || (region.links > 0 && region.headingChars === 0 && region.chars < MIN_CONTENT_CHARS)) &&
        region.marks === 0
      );
    case 'linkBar':
      // Links above the first heading are a menu only on a page that has more to say below it.
      return within === '' && isOnlyLinks(region) && area.headingChars > 0 && proseOf(area) > region.linkChars / 2;
    default:
      return true;
  }
}

/** Comments are the content below a few words, and where they are most of a page that calls itself a discussion. */
function holdsReplies(comments: Region, area: Tally, isDiscussion: boolean): boolean {
  const proseAround = proseOf(area) - proseOf(comments);
  return proseAround <= MIN_STORY_CHARS || (isDiscussion && proseOf(comments) > proseAround);
}

/** Mostly links below its heading, or a heading and a link for each of several pages. */
function isTeasers({ chars, linkChars, headingChars, links, headings }: Region): boolean {
  if (linkChars * 2 > chars - headingChars) return true;
  return headings >= MIN_TEASERS && links >= headings - 1 && chars < MAX_TEASER_CHARS * headings;
}

/** A header with the page's only title, a further heading and text is its first section, as a manual page's NAME is. */
function opensDocument(header: Region, area: Tally): boolean {
  const isOwnTitle = header.titles === 1 && area.titles === 1;
  return isOwnTitle && header.headings > 1 && proseOf(header) > header.headingChars + header.linkChars;
}

/** Layout classes and tags that were never closed put the content itself under a misleading name. */
function wrapsContent(region: Region, area: Tally): boolean {
  if (region.mains > 0) return true;
  if (proseOf(region) * 2 <= proseOf(area)) return false;
  if (region.marks > 0 && region.marks === area.marks) return proseOf(region) > region.headingChars * 2;
  const isLayoutName = LAYOUT_SIGNALS.includes(region.signal) && region.element.name !== 'aside';
  const isNearlyAll = proseOf(region) > Math.max(MIN_CONTENT_CHARS, 0.8 * proseOf(area));
  return isLayoutName && isNearlyAll && (area.mains === 0 || region.within === 'main');
}

/** Judged without the regions inside it, so that a title beside a long list of links is not lost with the list. */
function isOnlyLinks(region: Region): boolean {
  const own = region.regions.filter((inner) => inner.signal !== 'hidden').reduce<Tally>(subtract, region);
  return own.chars > 0 && own.linkChars >= 0.7 * own.chars;
}

/** The dropped regions, less those without which the page would say nothing. */
export function dispensable({ kept, dropped }: Pruned): Region[] {
  const hasText = kept.chars > kept.headingChars;
  const isLink = (region: Region): boolean => LINK_SIGNALS.includes(region.signal);
  const wanted = (region: Region): boolean => {
    // A page may come hidden for a script to show, or within `noscript`, beside a word such as "Loading".
    if (region.signal === 'hidden')
      return proseOf(region) >= Math.max(MIN_CONTENT_CHARS, HIDDEN_PAGE_RATIO * kept.chars);
    // A shop may call its own listing "related".
    if (region.signal === 'teasers' && proseOf(kept) < MIN_STORY_CHARS && region.headings > 2 * kept.headings)
      return true;
    if (hasText) return isLink(region) && region.chars > kept.chars && isTableOfContents(region.element);
    if (kept.chars > 0) return isLink(region) && region.links > 1;
    return region.signal !== 'clutter' && region.signal !== 'consent';
  };
  return dropped.flatMap((region) =>
    wanted(region) ? prune(region).dropped.filter((each) => !isLink(each)) : [region],
  );
}
