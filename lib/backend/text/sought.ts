/** What a query looks for, as against what it filters by: the part that is scored and highlighted. */
import type { Query } from '../search-index.ts';
import { termsOf } from './terms.ts';

export interface Phrase {
  text: string;
  terms: string[];
  titleOnly: boolean;
}

const STOP_TERMS = new Set(
  termsOf(
    'a an and are as at be by can do does for from how i in is it my of on or the to what when where which why with',
  ),
);

/** Such words match like any other, but say little of what a page is about. */
export function isStopTerm(term: string): boolean {
  return STOP_TERMS.has(term);
}

/** In the order typed. */
export function soughtPhrases(query: Query, negated = false): Phrase[] {
  switch (query.kind) {
    case 'words': {
      const terms = termsOf(query.text);
      return negated || terms.length === 0 ? [] : [{ text: query.text, terms, titleOnly: query.field === 'title' }];
    }
    case 'site':
      return [];
    case 'not':
      return soughtPhrases(query.part, !negated);
    default:
      return query.parts.flatMap((part) => soughtPhrases(part, negated));
  }
}

/** Each phrase run on into the next: a page that has the words side by side as typed scores higher. */
export function neighbourPairs(phrases: Phrase[]): { first: Phrase; terms: string[] }[] {
  return phrases.flatMap((first, index) => {
    const second = phrases[index + 1];
    if (!second || [first, second].some(({ terms, titleOnly }) => titleOnly || terms.every(isStopTerm))) return [];
    return [{ first, terms: [...first.terms, ...second.terms] }];
  });
}
