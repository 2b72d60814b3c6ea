/** What a page's Markdown says that its text does not. */
import { stableAddress } from './addresses.ts';

/**
 * A block of code, or a link's end. Text that only looks like either has backslashes, and so does not match.
 * Here and in `MARKS`, each alternative opens with a rare character, to which the search can skip.
 */
const CODE_OR_ADDRESS =
  /(```(?<=^[ >\d.-]*```)`*)[\w+#-]*\n[\s\S]*?\n[ >]*\1$|\]\((?<!\\..)((?:https?|ftp|mailto|tel):(?:[^\s\\)]|\\.)*)\)/gm;
const LINE_WITH_CODE = /^[ >]*[^\s>]/gm;
/** The marks of blocks, and those within a line with the word that they open. */
const MARKS = /\n+(?: *(?:[-#>]+|\d+\. ))?|\|+|[*`[]+[A-Za-z\xc0-\uffff]{0,10}/g;
const FIRST_MARK = /^ *(?:[-#>]+|\d+\. )/;
const MAX_LABEL_CHARS = 300;

export interface Reference {
  /** Where its label ends in the Markdown. */
  at: number;
  address: string;
}

/** Finds the stable address of each link and picture, and how many lines each block of code has. */
export function scanMarkdown(markdown: string): { references: Reference[]; codeLines: number[] } {
  const references: Reference[] = [];
  const codeLines: number[] = [];
  for (const { 0: whole, 2: address, index } of markdown.matchAll(CODE_OR_ADDRESS)) {
    if (address === undefined) codeLines.push(whole.match(LINE_WITH_CODE)?.length ?? 0);
    else references.push({ at: index, address: stableAddress(address.replaceAll('\\', '')) });
  }
  return { references, codeLines };
}

/** Gives the label of a link or a picture, without its marks. A link around a picture has the picture's. */
export function labelAt(markdown: string, { at }: Reference): { label: string; isPicture: boolean } {
  const before = markdown.slice(Math.max(0, at - MAX_LABEL_CHARS), at);
  const head = before.replace(/\]\(\S*\)$/, '');
  const start = head.replace(/\\./g, '  ').lastIndexOf('[');
  const label = head.slice(start + 1).replace(/\\(.)|[*`]/g, '$1');
  return { label, isPicture: head === before && /(?<!\\)!$/.test(head.slice(0, Math.max(0, start))) };
}

/** Gives the marks that arrange Markdown, without its words. */
export function marksOf(markdown: string): string {
  return (FIRST_MARK.exec(markdown)?.[0] ?? '') + (markdown.match(MARKS)?.join('') ?? '');
}
