/** A sentence or so. Characters of Chinese, Japanese and Korean count for three letters each. */
const MIN_LETTERS = 40;
const SAMPLE_CHARS = 400;
const SEARCHED_CHARS = 20_000;
/** A shorter line is likely a name, a label or code, which say little about the language. */
const MIN_PROSE_WORDS = 8;
const DENSE_SCRIPT = /[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af]/g;

/** The ISO 639-1 code of a text's language, or null where the text is too short or too unclear to tell. */
export async function detectLanguage(text: string): Promise<string | null> {
  const sample = sampleOf(text.slice(0, SEARCHED_CHARS));
  const letters = sample.replace(/[^\p{L}\p{M}]+/gu, '').length + 2 * (sample.match(DENSE_SCRIPT)?.length ?? 0);
  if (letters < MIN_LETTERS) return null;
  const { eld } = await import('eld/extrasmall');
  const result = eld.detect(sample);
  return result.language && result.isReliable() ? result.language : null;
}

function sampleOf(text: string): string {
  let prose = '';
  for (const line of text.split('\n')) {
    if (isProse(line.slice(0, SAMPLE_CHARS))) prose += `${line} `;
    if (prose.length >= SAMPLE_CHARS) break;
  }
  return (prose || text).slice(0, SAMPLE_CHARS);
}

function isProse(line: string): boolean {
  const words = line.match(/(?:^| )[\p{L}\p{M}]+[,.]?(?= |$)/gu)?.length ?? 0;
  return words + (line.match(DENSE_SCRIPT)?.length ?? 0) / 2 >= MIN_PROSE_WORDS;
}
