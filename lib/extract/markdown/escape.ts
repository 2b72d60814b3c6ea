/** Keeps crawled text from being read as Markdown or HTML, with no more backslashes than that takes. */

const MAY_BE_SYNTAX = /[\\`*_[\]<&~]/;
const SYNTAX = /[`[\]]|\\(?![A-Za-z\d])|\*+|_+|~+|<(?![\s=\d])|&(?=#?\w{1,32};|#?\w{0,32}$)/g;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const MAY_START_BLOCK = /^(?:[-+>#=|:\d]|\*(?![^ ])|\[[^\n]*\]:)/;
const BLOCK_START = /^(?:>|#{1,6}(?= |$)|[-+*](?= |$)|[-=|:](?=[-=|: ]*$))/gm;
const LIST_NUMBER = /^(\d{1,9})(?=[.)](?: |$))/gm;
/** A link whose label is code with `]:` in it, which no backslash can keep from reading as a definition. */
const LIKE_DEFINITION = /^(?=\[(?:\\.|[^\\\]]){0,999}\]:)/s;

export function escapeText(text: string): string {
  if (!MAY_BE_SYNTAX.test(text)) return text;
  return text.replace(SYNTAX, (syntax: string, index: number) => {
    const before = text[index - 1] ?? '';
    const after = text[index + syntax.length] ?? '';
    const isInert =
      (before === ' ' && after === ' ' && '*_~'.includes(syntax.charAt(0))) ||
      (syntax[0] === '_' && WORD_CHARACTER.test(before) && WORD_CHARACTER.test(after));
    return isInert ? syntax : `\\${syntax.charAt(0)}`.repeat(syntax.length);
  });
}

/** Makes a paragraph of lines that are already escaped within, keeping their breaks. */
export function paragraphOf(lines: string): string {
  if (!MAY_START_BLOCK.test(lines) && !lines.includes('\n')) return lines;
  return lines
    .replace(BLOCK_START, '\\$&')
    .replace(LIST_NUMBER, '$1\\')
    .replaceAll('\n', '\\\n')
    .replace(LIKE_DEFINITION, '&#32;');
}

export function codeSpan(code: string): string {
  if (!code.includes('`')) return `\`${code}\``;
  const fence = '`'.repeat(longestBacktickRun(code) + 1);
  return `${fence} ${code} ${fence}`;
}

export function codeBlock(code: string, language: string): string {
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(code) + 1));
  return `${fence}${language}\n${code}\n${fence}`;
}

export function inlineFormula(tex: string): string {
  return `$${inertTex(tex)}$`;
}

export function displayFormula(tex: string): string {
  // An empty group keeps the line from starting a list, a heading or a quotation.
  return `$$\n${/^(?:[-+*>#=|:~[<_]|\d+[.)])/.test(tex) ? '{}' : ''}${inertTex(tex)}\n$$`;
}

/** TeX cannot be escaped, so spaces, which it ignores, keep a renderer that knows no formulas from finding a tag or a link in it. */
function inertTex(tex: string): string {
  return tex.replace(/<(?=\S)|\](?=[(:[])|\\$/g, '$& ').replaceAll('`', '‘');
}

function longestBacktickRun(text: string): number {
  if (!text.includes('`')) return 0;
  let longest = 0;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return longest;
}

/** A closing run of `#` would be taken for part of the heading's mark. */
export function headingOf(level: number, line: string): string {
  return `${'#'.repeat(level)} ${line.replace(/(^| )(#+)$/, '$1\\$2')}`;
}
