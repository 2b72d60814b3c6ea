/** Splits a typed query into tokens. Nothing is an error: punctuation that means nothing here is left to the words. */
import { SPACELESS } from '../backend/text/terms.ts';

/** `-` and `title:`, which may stand before a word, a phrase or a group. */
export interface Prefix {
  negated: boolean;
  inTitle: boolean;
}

export type QueryToken =
  (Prefix & { kind: 'word' | 'phrase' | 'site'; text: string }) | (Prefix & { kind: 'open' }) | { kind: 'close' };

// Only one dash negates: `--force` is an option that someone is looking up.
const TOKEN =
  /\)|(?<minus>(?<!\))-(?!-))?(?:(?<field>title|site):\s*)?(?:(?<open>\()|"(?<phrase>[^"]*)"?|(?<word>[^\s()"]+))/gi;

export function tokenize(text: string): QueryToken[] {
  const plain = text
    .replace(/[“”„＂]/g, '"')
    .replaceAll('（', '(')
    .replaceAll('）', ')');
  return Array.from(plain.matchAll(TOKEN), ({ 0: whole, groups = {} }): QueryToken => {
    if (whole === ')') return { kind: 'close' };
    const field = groups.field?.toLowerCase();
    const prefix = { negated: groups.minus !== undefined, inTitle: field === 'title' };
    if (groups.open) return { kind: 'open', ...prefix };
    const kind = groups.word === undefined ? 'phrase' : 'word';
    return { kind: field === 'site' ? 'site' : kind, text: groups.word ?? groups.phrase ?? '', ...prefix };
  });
}

export function withoutScheme(text: string): string {
  return text.replace(/^https?:\/\/(?=.)/i, '');
}

/** The host in what follows `site:`, as URLs spell it. What is no host is kept, and so matches no page. */
export function hostOf(text: string): string {
  const typed = withoutScheme(text.trim()).replace(/^\*?\./, '');
  return (URL.parse(`http://${typed}`)?.hostname ?? typed).replace(/[.,;]+$/, '');
}

const TWO_SPACELESS_AT_START = new RegExp(`^${SPACELESS}{2}`, 'v');
const TWO_SPACELESS_AT_END = new RegExp(`${SPACELESS}{2}$`, 'v');
const HAS_SPACELESS = new RegExp(SPACELESS, 'v');

/**
 * Parts Chinese or Japanese that was typed without spaces into its words. A lone character stays with its neighbours:
 * it is more often a piece of a name that the dictionary lacks than a word, and alone it would match nearly every page.
 */
export function splitSpaceless(word: string): string[] {
  if (!HAS_SPACELESS.test(word)) return [word];
  const words: string[] = [];
  let previous = '';
  for (const { segment } of new Intl.Segmenter('en', { granularity: 'word' }).segment(word)) {
    const apart = TWO_SPACELESS_AT_END.test(previous) && TWO_SPACELESS_AT_START.test(segment);
    words.push(apart ? segment : (words.pop() ?? '') + segment);
    previous = segment;
  }
  return words;
}
