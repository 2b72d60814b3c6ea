/** What an element's own tag and attributes suggest about it. `boilerplate.ts` weighs that against what it holds. */
import type { AnyNode, Element } from 'domhandler';
import { interned } from '../../slices.ts';
import { wordsOf } from '../common/phrases.ts';
import { BOXES, HEADINGS, isElement, isText, tokensOf, wordSet } from './elements.ts';
import { isPane } from './tabs.ts';

export type Signal =
  /** Never text to read. */
  | 'furniture'
  | 'hidden'
  /** Hidden until the switch before it is pressed: an answer in an accordion, or a menu. */
  | 'folded'
  /** A part of the page that the server sent late, and that a script moves into its place. */
  | 'streamed'
  | 'main'
  | 'navigation'
  | 'header'
  | 'footer'
  | 'aside'
  /** Breadcrumbs, cookie banners, advertisements and dialogs, whatever they hold. */
  | 'clutter'
  /** Clutter if it asks for a click: a recipe and an RFC speak of cookies too. */
  | 'consent'
  /** Navigation if it is mostly links: a restaurant has a menu too. */
  | 'menu'
  /** Pointers to other pages if it is mostly links below its heading: a paper has related work too. */
  | 'teasers'
  /** What a forum or a blog says about a writer, beside each thing that they wrote. */
  | 'profile'
  /** Readers' comments, which are the content where the page has little else. */
  | 'comments';

const FURNITURE: ReadonlySet<string> = new Set([
  ...BOXES,
  ...wordSet('script style template title noembed noframes datalist rt rp annotation annotation-xml'),
]);

function signalMap(groups: Partial<Record<Signal, string>>): Map<string, Signal> {
  const entries = Object.entries(groups) as [Signal, string][];
  return new Map(entries.flatMap(([signal, words]) => [...wordSet(words)].map((word) => [word, signal] as const)));
}

const BY_TAG = signalMap({
  main: 'main',
  navigation: 'nav',
  header: 'header',
  footer: 'footer',
  aside: 'aside',
  clutter: 'dialog search',
  hidden: 'noscript',
});
const BY_ROLE = signalMap({
  main: 'main',
  navigation: 'navigation menu menubar doc-toc',
  header: 'banner',
  footer: 'contentinfo',
  aside: 'complementary',
  clutter: 'dialog alertdialog search toolbar tooltip',
});
const BY_WORD = signalMap({
  navigation: 'navbar navigation navheader navfooter topnav sidenav subnav pagination pager',
  header: 'header masthead topbar titlearea',
  footer: 'footer',
  aside: 'sidebar trending',
  clutter:
    'breadcrumb breadcrumbs navpath advert advertisement ad ads adsbygoogle adslot sponsored tagline newsletter searchbox',
  consent: 'cookie cookies consent gdpr cookieconsent cookiebanner cookiebar cookienotice',
  menu: 'nav menu mainmenu submenu menubar toolbar share sharing sharebar sharedaddy sharethis addthis addtoany social skip buttons actions dropdown filters',
  teasers: 'related relatedposts yarpp outbrain taboola popular recommended recommendations',
});
/** `site-footer` is a footer, but `has-sidebar` is no sidebar and `card-header` heads no page. */
const QUALIFIERS = wordSet(`site page global main primary secondary top bottom left right mobile desktop sticky js c l
  wrapper wrap container inner outer area bar box block column col region links list trail slot signup
  banner unit div gpt`);
const BANNER_WORDS = wordSet('banner notice bar popup modal dialog overlay notification warning consent law');
const NAMED_CONTAINERS = wordSet('div section aside ul ol table td form p center');

const FURNITURE_CLASS =
  /(?:^|\s)(?:headerlink|linenos?|line-numbers-rows|gutter-numbers|skip-link|skip-to-content|(?!no[nt]-)(?:[a-z]{1,3}-)?(?:sr-?only|visually-?hidden|screen-?reader-?(?:text|only))|element-invisible|a11y-hidden)(?:\s|$)/i;
const HIDDEN_CLASS = /(?:^|\s)(?:hidden|d-none|is-hidden)(?:\s|$)/;
/** The page is read as on a wide screen. */
const HIDDEN_WHEN_WIDE =
  /(?:^|\s)(?:(?:sm|md|lg|xl):hidden|d-(?:sm|md|lg|xl)-none|hidden-(?:lg|desktop)|visible-xs)(?:\s|$)/;
const SHOWN_WHEN_WIDE = /(?:^|\s)(?:@?(?:sm|md|lg|2?xl):(?:block|flex|grid|inline|table)|d-(?:sm|md|lg|xl)-(?!none))/;
const HIDDEN_STYLE = /(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const SIDEBAR_ALIAS = /\b(?:side-bar|widget-area)\b/g;
export const MIN_TEASERS = 3;
export const MAX_TEASER_CHARS = 250;
const TEASER_HEADING =
  /^\s*(?:trending|most (?:read|popular|viewed)|you (?:may|might) also|recommended for you|(?:related|similar|popular|recent|more|recommended) (?:articles|posts|stories|products|items|threads|topics)|frequently (?:bought|purchased)|(?:customers|people) (?:who .{1,30})?also (?:bought|viewed)|recently viewed)/i;
/** Not a bare `comments`, which is also a chapter of a language's manual. */
const COMMENTS =
  /(?:^|\s)(?:comments?[-_]?(?:area|list(?:ing)?|section|respond|wrap(?:per)?|container)|(?:post|article)-comments|disqus_thread)(?:\s|$)/i;
const PROFILE =
  /(?:^|[\s_-])(?:c?(?:author|user|member|poster)[-_]{0,2}(?:bio|box|card|info|details|pane|profile|extras)|about[-_](?:the-)?author|post[-_]?profile|(?:message|post|user)[-_](?:signature|user)|signature[-_]?container|user[-_]?(?:info|stats)_\w+|profile-icons|reactions-?bar)(?:\s|$)/i;
const SLIDE = /(?:^|[\s_-])slide(?:\s|$)/;
/** phpBB's. The class alone also names a function's signature. */
const SIGNATURE_ID = /^sig\d+$/;
const NUMBERED_ID = /^(?:id)?[\d._-]+$/;
const STREAMED_ID = /^S:[\da-f]+$/;
const SECTION_CLASS = /(?:^|\s)(?:section|(?:ref)?sect\d|chapter)(?:\s|$)/;
const OUT_OF_STOCK =
  /sold out|out of stock|unavailable|pre-?order|back-?order|notify me|wait ?list|coming soon|fully booked|ausverkauft|épuisé|agotado|esaurito|売り切れ|售罄|품절/i;
/** Buttons that are disabled only until the reader scrolls or fills in a form. */
const WAITS_FOR_READER =
  /\b(?:prev(?:ious)?|next|back|close|cancel|play|pause|load|search|submit|send|save|post|apply|clear|reset|subscribe|sign|log ?in)\b/i;
const COPIES = /^(?:copy\b|$)/i;
const MIN_QUESTION_WORDS = 4;
const TABLE_OF_CONTENTS = /(?:^|[^a-z])(?:toc|contents)(?:[^a-z]|$)/i;
const NOTE = /note|admonition|callout|alert|warning|tip|topic/i;

type ClassSignals = { own?: Signal; asContainer?: Signal };

const MIN_SENTENCE_CHARS = 60;
const MAX_LABEL_CHARS = 200;
const MAX_LABEL_NODES = 10;
const MAX_JUDGED_CLASSES = 5_000;
const MAX_JUDGED_CLASS_CHARS = 500;
/** A site repeats a few class lists thousands of times. */
const judgedClasses = new Map<string, ClassSignals>();

function judgeClass(names: string): ClassSignals {
  const known = judgedClasses.get(names);
  if (known) return known;
  const isHidden = (HIDDEN_CLASS.test(names) || HIDDEN_WHEN_WIDE.test(names)) && !SHOWN_WHEN_WIDE.test(names);
  const own = FURNITURE_CLASS.test(names) ? 'furniture' : isHidden ? 'hidden' : undefined;
  const signals: ClassSignals = { own, asContainer: signalOfNames(names) };
  if (judgedClasses.size >= MAX_JUDGED_CLASSES) judgedClasses.clear();
  if (names.length <= MAX_JUDGED_CLASS_CHARS) judgedClasses.set(interned(names), signals);
  return signals;
}

export function signalOf(element: Element): Signal | undefined {
  const { name, attribs } = element;
  if (FURNITURE.has(name)) return name === 'button' && saysSomething(element) ? undefined : 'furniture';
  // Scripts unhide a whole page once it has loaded.
  if (name === 'body' || name === 'html') return undefined;
  const classes = attribs.class ? judgeClass(attribs.class) : undefined;
  if (classes?.own === 'furniture') return 'furniture';
  // The tabs that are not in front hold content all the same.
  if ((classes?.own || isHidden(element)) && !isPane(element)) return kindOfHidden(element);
  const byRole = attribs.role && BY_ROLE.get(tokensOf(attribs.role.trim())[0] ?? '');
  if (byRole) return byRole;
  if (name === 'aside' && NOTE.test(`${attribs.role} ${attribs.class}`)) return undefined;
  if (name === 'img') return isOrnament(attribs) ? 'furniture' : undefined;
  if (classes?.asContainer === 'profile' && (name === 'dl' || name === 'aside')) return 'profile';
  if (!NAMED_CONTAINERS.has(name)) return BY_TAG.get(name);
  const byName = classes?.asContainer ?? signalOfId(element);
  // Below a title, it is the subtitle.
  if (byName === 'clutter' && attribs.class === 'tagline' && sibling(element, 'prev')?.name === 'h1') return undefined;
  if (byName === 'clutter') return isOneOfAList(element) ? 'menu' : byName;
  return BY_TAG.get(name) ?? byName ?? (isHeadedAsTeasers(element) ? 'teasers' : undefined);
}

/** A section's id is made of its heading's words, whatever they are. */
function signalOfId(element: Element): Signal | undefined {
  const { id, class: names = '' } = element.attribs;
  if (!id || element.name === 'section' || NUMBERED_ID.test(id)) return undefined;
  if (SIGNATURE_ID.test(id) && names === 'signature') return 'profile';
  const signal = judgeClass(id).asContainer;
  if (!signal) return undefined;
  const heading = element.children.find((node) => isElement(node) && node.children.length > 0);
  if (!heading || !isElement(heading) || !HEADINGS.has(heading.name)) return signal;
  if (SECTION_CLASS.test(names)) return undefined;
  return wordsOf(textWithin(heading)).includes(wordsOf(id.replaceAll('_', ' '))) ? 'menu' : signal;
}

function kindOfHidden(element: Element): Signal {
  const { id = '', role } = element.attribs;
  if (STREAMED_ID.test(id)) return 'streamed';
  if (role) return role === 'region' ? 'folded' : 'hidden';
  // A panel may have a wrapper of its own, which a style slides open.
  const before = sibling(element, 'prev') ?? sibling(element.parent as Element, 'prev');
  return before && (isSwitch(before, id) || isQuestion(before)) ? 'folded' : 'hidden';
}

function isQuestion(element: Element): boolean {
  return /[?？]$/.test(textWithin(element).trim());
}

function isSwitch(element: Element, panelId: string): boolean {
  const isOne = (node: AnyNode): boolean =>
    isElement(node) && (node.attribs['aria-expanded'] === 'false' || node.attribs['aria-controls'] === panelId);
  return isOne(element) || element.children.some(isOne);
}

/** The element next to this one, if at most one run of text lies between them. */
function sibling(element: Element, side: 'prev' | 'next'): Element | undefined {
  const near = element[side];
  const node = near && isText(near) ? near[side] : near;
  return node && isElement(node) ? node : undefined;
}

/** The start of an element's text. It looks only a few levels down, so nested elements cost little. */
function textWithin(node: AnyNode, depth = 4): string {
  if (isText(node)) return node.data.trim().slice(0, MAX_LABEL_CHARS);
  if (!isElement(node) || depth === 0 || node.name === 'svg') return '';
  return node.children
    .slice(0, MAX_LABEL_NODES)
    .map((child) => textWithin(child, depth - 1))
    .join(' ');
}

/** Whether an element is named as a table of contents. */
export function isTableOfContents({ attribs }: Element): boolean {
  return TABLE_OF_CONTENTS.test(`${attribs.role} ${attribs.class} ${attribs.id} ${attribs['aria-label']}`);
}

/** One advertisement after another is a page of classifieds. */
function isOneOfAList(element: Element): boolean {
  const isAd = (each: Element | undefined): boolean => each?.attribs.class === 'ad';
  return isAd(element) && (isAd(sibling(element, 'prev')) || isAd(sibling(element, 'next')));
}

function isHeadedAsTeasers({ children }: Element): boolean {
  const opening = children.find(isElement);
  // The heading may have a box of its own.
  const first = opening?.name === 'div' || opening?.name === 'header' ? opening.children.find(isElement) : opening;
  return !!first && headsTeasers(first);
}

/** Whether an element is a heading such as "You may also like". */
export function headsTeasers(element: Element): boolean {
  return element.name !== 'h1' && HEADINGS.has(element.name) && TEASER_HEADING.test(textWithin(element));
}

/** Most buttons name an action. Some head what they unfold, as a question or an API's operation does, or tell a state. */
function saysSomething(button: Element): boolean {
  const { attribs, parent } = button;
  if (/^(?:h[1-6]|dt|summary)$/.test((parent as Element).name)) return !isCopyButton(button);
  const label = textWithin(button, 6).trim();
  if (tellsState(label, attribs.disabled !== undefined)) return true;
  if (attribs['aria-expanded'] === undefined || attribs['aria-haspopup'] !== undefined) return false;
  return /[?？]$|^[A-Z]{3,7}\s*\//.test(label) || label.split(/\s+/).length >= MIN_QUESTION_WORDS;
}

/** Says whether an element is a button that copies what stands before it. */
export function isCopyButton(element: Element): boolean {
  if (element.name !== 'button' || !COPIES.test(textWithin(element).trim())) return false;
  return !!element.parent?.children.some((node) => node !== element && textWithin(node).trim() !== '');
}

/** Says whether a button tells that something cannot be had, by its words or by being disabled. */
export function tellsState(label: string, isDisabled: boolean): boolean {
  return OUT_OF_STOCK.test(label) || (isDisabled && /\p{L}{2}/u.test(label) && !WAITS_FOR_READER.test(label));
}

/** A logo, or the icon that DocBook puts beside a note's title, with that title in brackets as its description. */
function isOrnament({ class: names = '', alt = '', src = '' }: Element['attribs']): boolean {
  if (/(?:^|\s)(?:site-)?logo(?:\s|$)/.test(names)) return true;
  return alt.startsWith('[') && /(?:note|tip|warning|caution|important)\.(?:png|gif|svg)$/.test(src);
}

function isHidden(element: Element): boolean {
  const { attribs } = element;
  if (attribs.hidden !== undefined) return attribs.hidden !== 'until-found';
  if (attribs.style !== undefined && HIDDEN_STYLE.test(attribs.style)) return true;
  if (attribs['aria-hidden'] !== 'true') return false;
  return !isWaitingSlide(element) && !isFigureForTheEye(element) && !isLinkedSentence(element);
}

/** A carousel hides each slide but the one in front, and closes its loop with clones. */
function isWaitingSlide(element: Element): boolean {
  const isSlide = (each: Element | undefined): boolean =>
    SLIDE.test(`${each?.attribs['aria-roledescription']} ${each?.attribs.class}`);
  const isInRow = isSlide(element) && (isSlide(sibling(element, 'prev')) || isSlide(sibling(element, 'next')));
  return isInRow && !/clone|duplicate/.test(element.attribs.class ?? '');
}

/** A card's summary repeats the link of its heading, which is why screen readers are spared it. The eye sees it. */
function isLinkedSentence(element: Element): boolean {
  return (
    element.name === 'a' && (element.parent as Element).name === 'p' && textWithin(element).length > MIN_SENTENCE_CHARS
  );
}

/** A price is shown in one element and spoken from another, which is left out. */
function isFigureForTheEye(element: Element): boolean {
  const isSpoken = (side: 'prev' | 'next'): boolean =>
    FURNITURE_CLASS.test(sibling(element, side)?.attribs.class ?? '');
  const isEdit = element.name === 'del' || element.name === 'ins';
  return (isEdit || isSpoken('prev') || isSpoken('next')) && /\d/.test(textWithin(element));
}

function signalOfNames(names: string): Signal | undefined {
  if (COMMENTS.test(names)) return 'comments';
  if (PROFILE.test(names)) return 'profile';
  let weakSignal: Signal | undefined;
  for (const name of tokensOf(names.replace(/([a-z])([A-Z])/g, '$1-$2').replace(SIDEBAR_ALIAS, 'sidebar'))) {
    const words = name.split(/[-_\d]+/).filter(Boolean);
    const signal = words.map((word) => BY_WORD.get(word)).find(Boolean);
    if (!signal || words.some((word) => /^(?:has|with|without|no|category|tag)$/.test(word))) continue;
    if (signal === 'consent') {
      if (words.length > 1 && words.slice(1).some((word) => BANNER_WORDS.has(word))) return 'clutter';
      weakSignal = signal;
    } else if (signal === 'teasers') {
      weakSignal ??= signal;
    } else if (signal !== 'menu' && words.every((word) => BY_WORD.has(word) || QUALIFIERS.has(word))) {
      return signal;
    } else if (signal !== 'header') {
      weakSignal ??= 'menu';
    }
  }
  return weakSignal;
}
