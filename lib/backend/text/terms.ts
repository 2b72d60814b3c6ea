/**
 * Text to index terms. Both engines are handed finished terms and only split them at spaces, so they cannot disagree
 * on what matches. A change here needs a rebuilt index.
 */
import { stem } from 'porter2';

/** Stands between paragraphs and between headings. No query yields it, so no phrase reaches across. */
export const GAP = '¶';

const MAX_WORD_LENGTH = 64;
const MAX_CACHED_WORDS = 100_000;
/** V8 keeps a longer substring as a view of its parent, which would pin a whole page in the cache. */
const MAX_CACHED_LENGTH = 12;

const SPACELESS_SCRIPTS = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar'];
/** A letter of a script whose words are not set apart by spaces. Each is a term, and a word is a phrase of them. */
export const SPACELESS = String.raw`[[\p{L}\p{Nl}]&&[${SPACELESS_SCRIPTS.map((name) => `\\p{sc=${name}}`).join('')}ーｰ〆]]`;
const LETTER = String.raw`[[\p{L}\p{N}]--${SPACELESS}]`;
const INSIDE = String.raw`[${LETTER}\p{M}\u00ad\u200c\u200d]`;

const WORD = new RegExp(
  [
    String.raw`[A-Za-z](?:\+\+|#(?![A-Za-z]))`,
    `${LETTER}${INSIDE}{0,${MAX_WORD_LENGTH - 1}}(?:['’][sS](?!${LETTER}))?`,
    // With it go its voicing marks, and the rest of a decomposed Hangul syllable.
    String.raw`${SPACELESS}[\p{M}ﾞﾟ\u1160-\u11ff]{0,4}`,
    String.raw`\n\n`,
  ].join('|'),
  'gv',
);

/** Latin, Greek and Cyrillic accents, and Hebrew and Arabic vowel points. In other scripts a mark makes another letter. */
const ACCENTS = /[\p{M}&&[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\ufe00-\ufe0f\u{e0100}-\u{e01ef}]]/gv;
const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ħ: 'h',
  ı: 'i',
  ς: 'σ',
};

function fold(word: string): string {
  return word
    .normalize('NFKD')
    .toLowerCase()
    .replace(ACCENTS, '')
    .replace(/['’]s$|[^\p{L}\p{N}\p{M}+#]/gu, '')
    .replace(/[^a-z]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC')
    .slice(0, MAX_WORD_LENGTH)
    .toWellFormed();
}

function cached(compute: (text: string) => string): (text: string) => string {
  const cache = new Map<string, string>();
  return (text) => {
    let value = cache.get(text);
    if (value !== undefined) return value;
    value = compute(text);
    if (cache.size >= MAX_CACHED_WORDS) cache.clear();
    if (text.length <= MAX_CACHED_LENGTH) cache.set(text, value);
    return value;
  };
}

const termOf = cached((word) => {
  const folded = /^[A-Za-z0-9]+$/.test(word) ? word.toLowerCase() : fold(word);
  return /^[a-z]+$/.test(folded) ? stem(folded) : folded || GAP;
});

/** No word reaches across the end of such a run, and runs are found several times faster than words. */
const RUN = /[A-Za-z0-9+#'\x80-\uffff]+|\n\n/g;
const termsOfRun = cached((run) => run.match(WORD)?.map(termOf).join(' ') ?? '');

/** The terms with spaces between, and a `GAP` for each blank line. */
export function termLine(text: string): string {
  return text.match(RUN)?.map(termsOfRun).join(' ') ?? '';
}

export function termsOf(text: string): string[] {
  return termLine(text)
    .split(' ')
    .filter((term) => term !== '' && term !== GAP);
}

export interface Token {
  term: string;
  start: number;
  end: number;
}

/** What `termLine` yields, with each term's place in the text. */
export function tokensOf(text: string): Token[] {
  return Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    term: termOf(word),
    start: index,
    end: index + word.length,
  }));
}
