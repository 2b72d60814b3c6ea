/** A sentence or so. Characters of Chinese, Japanese and Korean count for three letters each. */
const MIN_LETTERS = 40;
const SAMPLE_CHARS = 400;
const SEARCHED_CHARS = 20_000;
/** A shorter line is likely a name, a label or code, which say little about the language. */
const MIN_PROSE_WORDS = 8;
const MIN_PROSE_CHARS = 2 * MIN_PROSE_WORDS - 1;
const ASCII_PROSE = new RegExp(`(?: [A-Za-z]+[,.]?){${MIN_PROSE_WORDS}} `);
/** Patterns with Unicode properties are slow, so each has a quick one before it. */
const ENOUGH_ASCII_LETTERS = new RegExp(`^(?:[^A-Za-z]*[A-Za-z]){${MIN_LETTERS}}`);
const MAY_BE_PROSE = new RegExp(`^(?:[^ ]* ){${MIN_PROSE_WORDS - 1}}|[\\u3040-\\ud7af]`);
const DENSE_SCRIPT = /[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]/g;

const ENGLISH_SIGN = /\b(?:the|and|of|for|that|with|this|are|which|from|not|you|can|or|if|when|has|have|\w+tions?)\b/gi;
/** Common words of the languages that can do without letters beyond ASCII. */
const OTHER_SIGN =
  /\b(?:de|het|een|van|der|die|das|und|ist|l[ae]s?|el|il|di|che|que|et|og|och|ja|yang|dan|ang|na|ya|je|se|si)\b/gi;
const PROSE_CHARS = 1_000;

/** Most pages that name no language are plainly English, and the detector's tables take 90 MB and a fifth of a second. */
function isPlainEnglish(text: string): boolean {
  const count = (sign: RegExp): number => text.match(sign)?.length ?? 0;
  const beyondAscii = text.match(/[^ -~]+/g)?.join('') ?? '';
  const otherLetters = beyondAscii.match(/\p{L}/gu)?.length ?? 0;
  return count(ENGLISH_SIGN) > 4 * (count(OTHER_SIGN) + otherLetters) + count(/\s+/g) / 100;
}

/** The ISO 639-1 code of a text's language, or null where the text is too short or too unclear to tell. */
export async function detectLanguage(text: string): Promise<string | null> {
  const prose = sampleOf(text.slice(0, SEARCHED_CHARS));
  const sample = prose.slice(0, SAMPLE_CHARS);
  if (!ENOUGH_ASCII_LETTERS.test(sample) && countLetters(sample) < MIN_LETTERS) return null;
  if (isPlainEnglish(prose)) return 'en';
  const { eld } = await import('eld/extrasmall');
  const result = eld.detect(sample);
  return result.language && result.isReliable() ? result.language : null;
}

function countLetters(text: string): number {
  return text.replace(/[^\p{L}\p{M}]+/gu, '').length + 2 * (text.match(DENSE_SCRIPT)?.length ?? 0);
}

function sampleOf(text: string): string {
  let prose = '';
  for (const line of text.split('\n')) {
    if (isProse(line.slice(0, SAMPLE_CHARS))) prose += `${line} `;
    if (prose.length >= PROSE_CHARS) break;
  }
  return (prose || text).slice(0, PROSE_CHARS);
}

function isProse(line: string): boolean {
  if (line.length < MIN_PROSE_CHARS || !MAY_BE_PROSE.test(line)) return false;
  if (ASCII_PROSE.test(line)) return true;
  const words = line.match(/(?:^| )[\p{L}\p{M}]+[,.]?(?= |$)/gu)?.length ?? 0;
  return words + (line.match(DENSE_SCRIPT)?.length ?? 0) / 2 >= MIN_PROSE_WORDS;
}

/** A language, with its script and region if they follow. */
const LANGUAGE_TAG = /^([a-z]{2,3})((?:-[a-z]{4})?(?:-(?:[a-z]{2}|\d{3}))?)(?:-[a-z\d]{1,8}){0,4}$/;
/** Codes for "undetermined", "several", "uncoded" and "not language". */
const NO_LANGUAGE = /^(?:und|mul|mis|zxx)$/;
let languageNames: Intl.DisplayNames | undefined;

/** The first language that an attribute or a header names, in lower case. Null unless it is a real one: "jp" is not. */
export function languageTag(claim: string | null | undefined): string | null {
  const tag = claim?.split(',', 1)[0]?.trim().toLowerCase().replaceAll('_', '-') ?? '';
  const [, language, rest] = LANGUAGE_TAG.exec(tag) ?? [];
  if (!language || NO_LANGUAGE.test(language)) return null;
  // Most pages are English, and need not wait for the table of names.
  if (language === 'en') return language + rest;
  languageNames ??= new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
  if (!languageNames.of(language)) return null;
  // "deu" and "ger" are written "de".
  return (language.length === 3 ? new Intl.Locale(language).language : language) + rest;
}
