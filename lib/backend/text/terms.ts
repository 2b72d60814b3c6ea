/**
 * Text to index terms. Both engines are handed finished terms and only split them at spaces, so they cannot disagree
 * on what matches. A change here needs a rebuilt index.
 */
import { stem } from 'porter2';
import { rememberSlices } from '../../slices.ts';

/** Stands between paragraphs and between headings. No query yields it, so no phrase reaches across. */
export const GAP = '¶';

const MAX_WORD_LENGTH = 64;
const ASCII_WORD = new RegExp(`^[A-Za-z0-9]{1,${MAX_WORD_LENGTH}}$`);
const ASCII_NAME = new RegExp(`^\\w{1,${MAX_WORD_LENGTH}}$`);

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
const ACCENTS = /[\p{M}&&[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0670\ufe00-\ufe0f\u{e0100}-\u{e01ef}]]/gv;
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
  // Arabic, Persian and Urdu keyboards type these as different characters. The tatweel only stretches a word.
  ك: 'ک',
  ي: 'ی',
  ى: 'ی',
  ة: 'ه',
  ہ: 'ه',
  ە: 'ه',
  ٱ: 'ا',
  ـ: '',
  ...Object.fromEntries([...'٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹'].map((digit, at) => [digit, String(at % 10)])),
};

/** Gives a word as it is written, less its case and accents. */
export function fold(word: string): string {
  if (ASCII_NAME.test(word)) return word.toLowerCase();
  return word
    .normalize('NFKD')
    .toLowerCase()
    .replace(ACCENTS, '')
    .replace(/['’]s$|[^\p{L}\p{N}\p{M}+#_]/gu, '')
    .replace(/[^a-z]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize('NFC')
    .slice(0, MAX_WORD_LENGTH)
    .toWellFormed();
}

/** Gives the term of a folded word. */
export function termOf(folded: string): string {
  return /^[a-z]+$/.test(folded) ? stem(folded) : folded || GAP;
}

/** Begins the term of an identifier, or of its part. No word yields it, so only a search that asks for these finds them. */
export const PART = '·';
const INNER_CAPITAL = /\p{Ll}\p{Lu}|[\p{Lu}\d]\p{Lu}\p{Ll}{2}/u;
const IDENTIFIER_PART = /\p{Lu}?\p{Ll}+\d*|\p{Lu}+\d*(?!\p{Ll})/gu;

export interface Token {
  term: string;
  /** As `fold` gives it. */
  word: string;
  start: number;
  end: number;
}

/** `matchAll` copies its pattern at each call, which for one word takes longer than the search. */
function matchesOf(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match);
  return matches;
}

/** Gives the terms of a text, each with its place, and a `GAP` for each blank line. */
export function tokensOf(text: string): Token[] {
  const tokenOf = (written: string, start: number): Token => {
    const word = fold(written);
    return { term: termOf(word), word, start, end: start + written.length };
  };
  if (ASCII_WORD.test(text)) return [tokenOf(text, 0)];
  return matchesOf(text, WORD).map(({ 0: written, index }) => tokenOf(written, index));
}

/** Gives the parts of a word such as `createReadStream`, and none of any other. */
export function partsOf(text: string, { start, end }: Pick<Token, 'start' | 'end'>): Token[] {
  const written = text.slice(start, end);
  if (!INNER_CAPITAL.test(written)) return [];
  return matchesOf(written, IDENTIFIER_PART).map(({ 0: part, index }) => {
    const word = fold(part);
    return { term: PART + termOf(word), word, start: start + index, end: start + index + part.length };
  });
}

const UNDERSCORED = /(?<![\p{L}\p{N}_])[\p{L}\p{N}]*_[\p{L}\p{N}_]*/gu;

/** Gives the names in a text that have an underscore, such as `max_wal_size` and `__init__`, each as one term. */
export function underscoredOf(text: string): Token[] {
  if (!text.includes('_')) return [];
  return matchesOf(text, UNDERSCORED)
    .filter(([written]) => written.length <= MAX_WORD_LENGTH && /\p{L}/u.test(written))
    .map(({ 0: written, index }) => {
      const word = fold(written);
      return { term: PART + word.replaceAll('_', PART), word, start: index, end: index + written.length };
    });
}

/** Gives what a run has besides its words: identifiers' parts, and whole identifiers. */
export function identifiersOf(run: string, tokens: Token[]): Token[] {
  return [...tokens.flatMap((token) => partsOf(run, token)), ...underscoredOf(run)];
}

/** No word reaches across the end of a run of these or of what is beyond ASCII, and runs are found several times faster. */
export const IN_RUN = Uint8Array.from({ length: 0x100 }, (_, code) =>
  Number(/[\w+#'\x80-\xff]/.test(String.fromCharCode(code))),
);
export const LINE_FEED = 10;

/** Walks a text's runs: what lies between two spaces or marks, and so nearly always one word. A blank line is one too. */
export function eachRun(text: string, visit: (start: number, end: number) => void): void {
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= 0x80 || IN_RUN[code]) continue;
    if (at > start) visit(start, at);
    if (code === LINE_FEED && text.startsWith('\n', at + 1)) {
      visit(at, at + 2);
      at++;
    }
    start = at + 1;
  }
  if (start < text.length) visit(start, text.length);
}

const termsOfRun = rememberSlices(14, (run) => tokensOf(run).flatMap(({ term }) => (term === GAP ? [] : term)));

/** Gives the terms of a text's words. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  eachRun(text, (start, end) => {
    for (const term of termsOfRun(text, start, end)) terms.push(term);
  });
  return terms;
}

const OPERATOR = /[-+*/<>=~!@#%^&|?:]+/g;
const MAX_OPERATOR_LENGTH = 4;
const SHORT_FLAG = /(?<![\w-])-[A-Za-z](?!\w)/y;
const STANDS_ALONE = /(?<!\S).(?!\S)/y;

function isAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** Gives a text's operators, such as `->>`, and flags of one letter, such as `-m`. No word yields their terms. */
export function symbolsOf(text: string): Token[] {
  const symbols: Token[] = [];
  for (const { 0: marks, index: start } of matchesOf(text, OPERATOR)) {
    const isFlag = marks === '-' && isAt(SHORT_FLAG, text, start);
    const isOperator = marks.length === 1 ? isAt(STANDS_ALONE, text, start) : marks.length <= MAX_OPERATOR_LENGTH;
    if (!isFlag && !isOperator) continue;
    const end = start + (isFlag ? 2 : marks.length);
    const word = text.slice(start, end).toLowerCase();
    symbols.push({ term: symbolTerm(word, 0, word.length), word, start, end });
  }
  return symbols;
}

/** FTS5 would split a term at its marks. */
const symbolTerm = rememberSlices(8, (symbol) => `§o${Buffer.from(symbol).toString('hex')}`);
