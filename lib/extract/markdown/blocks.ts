/** Makes one block of several: a list, a quotation, a row. No section starts within a block. */
import type { Block } from '../page/sections.ts';
import { escapeText, paragraphOf } from './escape.ts';

/** A list that may follow a line of text with no blank line between. */
const INTERRUPTING_LIST = /^(?:-|1\.) /;

/** A longer row is prose that a table lays out. */
const MAX_ROW_LINE_CHARS = 200;

/** Makes a bold line that names what follows it. */
export function labelOf(text: string): Block {
  return { text, markdown: `**${escapeText(text)}**` };
}

function textOf(blocks: Block[], above = ''): string {
  let text = above;
  for (const block of blocks) if (block.text) text += text ? `\n${block.text}` : block.text;
  return text;
}

function markdownOf(blocks: Block[], gap: string): string {
  return blocks.length === 1 ? (blocks[0] as Block).markdown : blocks.map((block) => block.markdown).join(gap);
}

/** Makes a list of items, none of them empty. It is numbered from `start`, if there is one. */
export function listOf(items: Block[][], start: number | undefined): Block {
  let isLoose = false;
  const written = items.map((blocks, index) => {
    const isTight = blocks.length === 1 || (blocks.length === 2 && INTERRUPTING_LIST.test(blocks[1]?.markdown ?? ''));
    isLoose ||= !isTight;
    const marker = start === undefined ? '- ' : `${start + index}. `;
    const lines = markdownOf(blocks, isTight ? '\n' : '\n\n');
    return marker + (lines.includes('\n') ? lines.replace(/\n(?!\n)/g, `\n${' '.repeat(marker.length)}`) : lines);
  });
  return {
    text: items.reduce((text, blocks) => textOf(blocks, text), ''),
    markdown: written.join(isLoose ? '\n\n' : '\n'),
  };
}

/** Gives the blocks of a list's items without the list. A numbered item's heading takes its number. */
export function unlisted(items: Block[][], start: number | undefined): Block[] {
  const blocks: Block[] = [];
  for (const [index, item] of items.entries()) {
    for (const block of item) {
      const isNumbered = start !== undefined && block === item[0];
      blocks.push(isNumbered ? { ...block, markdown: block.markdown.replace(/^#+ /, `$&${start + index}. `) } : block);
    }
  }
  return blocks;
}

/** Quotes blocks. A section that a link can point at starts a quotation of its own. */
export function quotesOf(blocks: Block[]): Block[] {
  const runs: Block[][] = [];
  for (const block of blocks) {
    if (runs.length === 0 || block.starts?.anchor) runs.push([block]);
    else runs.at(-1)?.push(block);
  }
  return runs.map((run) => ({
    text: textOf(run),
    markdown: `> ${markdownOf(run, '\n\n').replace(/\n(?=(\n?))/g, (_, blank) => (blank ? '\n>' : '\n> '))}`,
    starts: run[0]?.starts?.anchor ? run[0].starts : undefined,
  }));
}

/** Joins the cells of a row that is in no grid. Where each is one line at most, the text has tabs between them. */
export function looseRowOf(cells: Block[][]): Block[] {
  const blocks = cells.flat();
  const isLine = ([first, second]: Block[]): boolean => !second && !first?.starts && !first?.text.includes('\n');
  if (blocks.length < 2 || !cells.every(isLine)) return blocks;
  const text = cells
    .map((cell) => textOf(cell))
    .join('\t')
    .trim();
  const isPlain = ({ markdown }: Block): boolean => !/\n|^(?:[-#>|]|\d+\. )/.test(markdown);
  const fitsOnLine = text.length <= MAX_ROW_LINE_CHARS && blocks.every(isPlain);
  return [{ text, markdown: fitsOnLine ? paragraphOf(markdownOf(blocks, ' ')) : markdownOf(blocks, '\n\n') }];
}
