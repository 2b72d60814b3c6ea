/** When two addresses, publishers or wordings are the same. */
import { getDomain, getDomainWithoutSuffix } from 'tldts';
import { withoutMarkup } from './entries.ts';
import { countWords, isIdParameter, shapeOf, type UrlShape, wordsOf } from './url-shape.ts';

const EDITION_HOST = /^(?:(?:www\d?|amp|m|mobile)\.)+(?=[^.]+\.)/;
const AMP_PATH = /\/amp(?=\/.)|\/amp\/?$|[._]amp(?=(?:\.html?)?\/?$)/gi;
const AMP_PARAMETER = /^(?:_?amp|is_?amp|amp_js_v|usqp)(?:=|$)|^(?:output|output_?type|format|view|mode)=amp$/i;
const CACHE_BUSTER =
  /^(?:_|cb|no_?cache|cache_?bust(?:er)?|rand|rnd|cmpid|ocid|icid|ito|smid|xtor|wt_mc|at_\w+)(?:=|$)/i;
const REFERRAL = /^(?:ref|referr?er|src|source|from|via|origin|campaign|share|pos|position|t|ts|timestamp)(?:=|$)/i;
const TRANSLATION = /^(?:lang|language|hl|locale)=/i;
const PRIVATE_SUFFIXES = { allowPrivateDomains: true };

/**
 * Takes a normalised URL. Addresses that share a key are one story. The most exact key comes first.
 * Where in doubt they stay apart: that costs a fetch, and the opposite would lose an article.
 */
export function storyKeys(url: string): string[] {
  const parsed = new URL(url);
  parsed.pathname = parsed.pathname.replace(AMP_PATH, '');
  const path = parsed.pathname.replace(/\/index\.html?$/, '').replace(/(?<!\/)\/+$/, '');
  const query = selectingParameters(parsed.search.slice(1).split('&'), shapeOf(parsed)).sort().join('&');
  return [url, `${parsed.host.replace(EDITION_HOST, '')}${path}${query && `?${query}`}`];
}

function selectingParameters(parameters: string[], shape: UrlShape): string[] {
  const kept = parameters.filter((each) => each && !AMP_PARAMETER.test(each) && !CACHE_BUSTER.test(each));
  if (namesStory(shape))
    return kept.filter((each) => isIdParameter(each.split('=')[0] ?? '') || TRANSLATION.test(each));
  // With nothing else to name the story, `ref=4711` may be what does.
  return kept.filter((each) => !REFERRAL.test(each) || (!shape.hasQueryId && /\d/.test(each)));
}

function namesStory({ slugWords, isDated, hasPathId, isProgram }: UrlShape): boolean {
  return !isProgram && (hasPathId || slugWords >= (isDated ? 1 : 3));
}

/** By registrable domain, so two blogs of one hosting service are two publishers. */
export function samePublisher(listingUrl: string, articleUrl: string): boolean {
  const [listing, article] = [listingUrl, articleUrl].map((url) => {
    const { hostname } = new URL(url);
    return getDomain(hostname, PRIVATE_SUFFIXES) ?? hostname;
  });
  return listing === article;
}

const QUOTES = /["'`´ʼ‘’‚‛“”„‟‹›«»′″「」『』]/g;
const DASHES = /[\p{Pd}−]+/gu;
const SEPARATOR = /\s[\p{Pd}−·•»/~]+\s|:+\s|[|｜]|(?<=[^ -~])[-_]|\s(?=\([^()]*\)\s*$)/gu;
/** What a publisher adds to its own name. */
const NAME_PADDING = /^(?:the|le|la|el|il|der|die|das)?(?:news|online|magazine|blog)?$/;
const MAX_SEPARATORS = 8;
const MAX_NAME_WORDS = 5;

/** Whether a page's headline or description is still the listed one. A page that gives none has not changed it. */
export function sameWording(
  listed: string | null,
  found: string | null,
  site: { name: string | null; url: string },
): boolean {
  if (!found?.trim()) return true;
  const host = new URL(site.url).hostname.replace(EDITION_HOST, '');
  const names = [site.name, host, getDomain(host, PRIVATE_SUFFIXES), getDomainWithoutSuffix(host, PRIVATE_SUFFIXES)]
    .map((name) => lettersOf(withoutMarkup(name ?? '')))
    .filter(Boolean);
  const before = readingsOf(listed ?? '', names, !site.name);
  const now = readingsOf(found, names, !site.name);
  // A guess on both sides would hide a change in the very part that was guessed to be a name.
  return (
    now.sure.some((each) => before.sure.includes(each) || before.guessed.includes(each)) ||
    now.guessed.some((each) => before.sure.includes(each))
  );
}

/** The text as it stands, and without whatever at either end is the publisher's name, or looks like it. */
function readingsOf(written: string, names: string[], isNameless: boolean): { sure: string[]; guessed: string[] } {
  const text = withoutMarkup(written).trim();
  const sure = [text];
  const guessed: string[] = [];
  for (const { index, 0: separator } of [...text.matchAll(SEPARATOR)].slice(-MAX_SEPARATORS)) {
    const [head, tail] = [text.slice(0, index), text.slice(index + separator.length)];
    if (isName(head, names)) sure.push(tail);
    else if (isName(tail, names)) sure.push(head);
    else if (countWords(tail) <= MAX_NAME_WORDS) {
      // Writers use dashes, but a bar comes from a template, whatever the site calls itself after it.
      const isProperName = isNameless && /^\s\S+\s$/.test(separator) && isCapitalised(tail) && !isCapitalised(head);
      if (/[|｜]/.test(separator) || isProperName) guessed.push(head);
    }
  }
  return { sure: sure.map(withoutStyle), guessed: guessed.map(withoutStyle) };
}

function isCapitalised(text: string): boolean {
  return text.split(/\s+/).every((word) => /^(?:\p{Lu}|.{0,3}$)/u.test(word)) && /^\s*\p{Lu}/u.test(text);
}

/** A space counts only where it parts two words of a script that needs it to. */
function withoutStyle(text: string): string {
  const plain = text
    .replace(QUOTES, "'")
    .normalize('NFKC')
    .replace(DASHES, '-')
    .replace(/\p{Cf}/gu, '');
  return plain.replace(/\s+/g, ' ').replace(/(?<!\p{LC}) | (?!\p{LC})/gu, '');
}

function isName(text: string, names: string[]): boolean {
  const letters = lettersOf(text);
  const differsByPadding = (long: string, short: string): boolean =>
    long.includes(short) && NAME_PADDING.test(long.replace(short, ''));
  return letters !== '' && names.some((name) => differsByPadding(letters, name) || differsByPadding(name, letters));
}

function lettersOf(text: string): string {
  return wordsOf(text.normalize('NFKD').replace(/[\p{M}'’]/gu, '')).join('');
}
