import { collapseSpace } from '../common/strings.ts';
import type { Block } from '../page/sections.ts';
import type { AddressBudget } from './destinations.ts';
import { codeSpan, escapeText, inlineFormula } from './escape.ts';

/** Text carries its style, and is not nested in it, because HTML lets a link or emphasis span blocks and Markdown does not. */
export interface Style {
  link: string;
  strong: boolean;
  emphasis: boolean;
  struck: boolean;
  code: boolean;
}

export const PLAIN: Style = { link: '', strong: false, emphasis: false, struck: false, code: false };

/** Gives a style with one more mark. Spreading it with a computed key takes many times as long. */
export function withMark({ link, strong, emphasis, struck, code }: Style, mark: Exclude<keyof Style, 'link'>): Style {
  return {
    link,
    strong: strong || mark === 'strong',
    emphasis: emphasis || mark === 'emphasis',
    struck: struck || mark === 'struck',
    code: code || mark === 'code',
  };
}

interface Run {
  text: string;
  style: Style;
  /** Where set, `text` describes the image at this address. */
  image?: string;
  /** The description of an image that stands for a word, and so is in the plain text too. */
  isWord?: boolean;
  /** Where set, it is written in place of the escaped text. */
  markdown?: string;
}

type Emphasis = 'struck' | 'strong' | 'emphasis';
type Mark = 'link' | Emphasis;
const EMPHASES: Emphasis[] = ['struck', 'strong', 'emphasis'];
const MARKS: Mark[] = ['link', ...EMPHASES];
const NO_MARKS: Mark[] = [];
const DELIMITERS = { strong: '**', emphasis: '*', struck: '~~' };
const NOTHING: Block = { text: '', markdown: '' };
/** The end of one word or amount, a tab, and the start of another. */
const WORDS_MEET = /(?:[\p{L}\p{N}%)€]|[^:]:|\p{L}[.!?,])\t[\p{L}\p{N}\p{Sc}]/u;
const TAIL_CHARS = 20;
const PUNCTUATION = /[\p{P}\p{S}\p{Cs}]/u;
const WORD_CHARACTER = /[^\s\p{P}]/u;

/** Gathers the text of one block, collapsing white space as a browser does. */
export class InlineWriter {
  #runs: Run[] = [];
  /** White space that is written only if text follows it. */
  #gap = '';
  #gapStyle = PLAIN;
  #keepsApart = false;
  readonly #budget: AddressBudget;

  constructor(budget: AddressBudget) {
    this.#budget = budget;
  }

  /** Adds text, and says whether it was more than white space. */
  text(raw: string, style: Style): boolean {
    const text = raw.trim();
    if (raw === '') return false;
    if (!this.#gap && raw.charCodeAt(0) !== text.charCodeAt(0)) this.#setGap(' ', style);
    if (text === '') return false;
    this.#add({ text: collapseSpace(text), style });
    if (raw.charCodeAt(raw.length - 1) !== text.charCodeAt(text.length - 1)) this.#setGap(' ', style);
    return true;
  }

  lineBreak(): void {
    this.#setGap('\n', PLAIN);
  }

  image(description: string, address: string, style: Style, isWord: boolean): void {
    if (!this.#budget(address.length)) return;
    this.#keepsApart ||= isWord;
    this.#add({ text: collapseSpace(description).trim(), style, image: address, isWord });
    this.#keepsApart = isWord;
  }

  formula(tex: string, style: Style): void {
    this.#add({ text: tex, style: { ...style, code: false }, markdown: inlineFormula(tex) });
  }

  tick(isTicked: boolean): void {
    const box = isTicked ? '[x]' : '[ ]';
    this.#gap ||= ' ';
    this.#add({ text: box, style: PLAIN, markdown: box });
    this.#setGap(' ', PLAIN);
  }

  /** Puts a space here if two words would otherwise run together. */
  keepApart(): void {
    this.#keepsApart = true;
  }

  /** Takes back the dot or bar that led to something which is left out. */
  dropSeparator(): void {
    const last = this.#runs.at(-1);
    if (!last || last.image || !/(?:^| )[·|]$/.test(last.text.slice(-2)) || last.style !== PLAIN) return;
    last.text = last.text.slice(0, -1).trimEnd();
    if (last.text === '') this.#runs.pop();
  }

  /** Whether text that came now would touch what is there. */
  get isTouching(): boolean {
    return this.#gap === '' && this.#runs.length > 0;
  }

  /** The last few characters, if the next would touch them. */
  get tail(): string {
    if (!this.isTouching) return '';
    return this.#runs
      .slice(-3)
      .map(({ text }) => text.slice(-TAIL_CHARS))
      .join('');
  }

  /** What was gathered so far, with a bare LF for each line break. */
  take(): Block {
    const runs = this.#runs;
    this.#gap = '';
    if (runs.length === 0) return NOTHING;
    this.#runs = [];
    return { text: textOf(runs), markdown: this.#serialise(runs, 0, runs.length, MARKS) };
  }

  #setGap(gap: string, style: Style): void {
    this.#gap = gap;
    this.#gapStyle = style;
  }

  #add(run: Run): void {
    const last = this.#runs[this.#runs.length - 1];
    if (this.#keepsApart && last && !this.#gap && WORDS_MEET.test(`${last.text.slice(-2)}\t${run.text.slice(0, 2)}`)) {
      this.#setGap(' ', run.style);
    }
    this.#keepsApart = false;
    if (last && this.#gap) {
      // A gap has only the marks of both its sides, so no delimiter ever faces a space.
      const style = shared(shared(last.style, run.style), this.#gapStyle);
      this.#append({ text: this.#gap, style });
    }
    this.#gap = '';
    this.#append(run);
  }

  #append(run: Run): void {
    const last = this.#runs[this.#runs.length - 1];
    if (last && isText(last) && isText(run) && joins(last.style, run.style)) last.text += run.text;
    else this.#runs.push(run);
  }

  /** Opens first whichever mark reaches furthest, so that marks nest. */
  #serialise(runs: Run[], from: number, to: number, marks: Mark[]): string {
    let markdown = '';
    for (let start = from; start < to; ) {
      const run = runs[start] as Run;
      let outer: Mark | undefined;
      let end = start;
      for (const mark of isMarked(run.style) ? marks : NO_MARKS) {
        if (!run.style[mark]) continue;
        let reach = start + 1;
        while (reach < to && runs[reach]?.style[mark] === run.style[mark]) reach++;
        if (reach > end) [outer, end] = [mark, reach];
      }
      if (outer) {
        const inner = this.#serialise(
          runs,
          start,
          end,
          marks.filter((mark) => mark !== outer),
        );
        markdown +=
          outer === 'link' ? this.#link(inner, run.style.link) : emphasise(inner, outer, runs[start - 1], runs[end]);
      } else markdown += leaf(run, runs[start + 1]);
      start = Math.max(end, start + 1);
    }
    return markdown;
  }

  #link(label: string, address: string): string {
    if (this.#budget(address.length)) return `[${label}](${address})`;
    // The brackets keep code in the label from touching code beside it.
    return label.includes('`') ? `[${label}]()` : label;
  }
}

function textOf(runs: Run[]): string {
  let text = '';
  let hasImage = false;
  let isStruck = false;
  for (const run of runs) {
    if (run.image && !run.isWord) {
      hasImage = true;
      continue;
    }
    // Without its marks, what was struck out would read as true.
    if (run.style.struck !== isStruck) text += DELIMITERS.struck;
    isStruck = run.style.struck;
    text += run.text;
  }
  if (isStruck) text += DELIMITERS.struck;
  // The gaps on the two sides of a picture meet.
  return hasImage ? text.trim().replace(/[ \n]{2,}/g, (gap) => (gap.includes('\n') ? '\n' : ' ')) : text;
}

const isMarked = (style: Style): boolean => style.link !== '' || style.strong || style.emphasis || style.struck;

function isText({ image, markdown }: Run): boolean {
  return image === undefined && markdown === undefined;
}

function leaf(run: Run, next: Run | undefined): string {
  if (run.markdown) return run.markdown;
  if (run.image) return `![${escapeText(run.text)}](${run.image})`;
  if (run.style.code) return codeSpan(run.text);
  const text = escapeText(run.text);
  // Before a link, an exclamation mark would make it an image.
  return next?.style.link && text.endsWith('!') ? `${text.slice(0, -1)}\\!` : text;
}

/**
 * Gives up the emphasis where its delimiters could be shown as typed: between a letter and punctuation, or right
 * after other emphasised text. Struck-out text would change its meaning, and gets a tag there.
 */
function emphasise(inner: string, mark: Emphasis, before: Run | undefined, after: Run | undefined): string {
  const left = before?.text.at(-1) ?? ' ';
  const right = after?.text[0] ?? ' ';
  const first = inner.charAt(0);
  const touchesEmphasis = !!before && /\S/.test(left) && EMPHASES.some((each) => before.style[each]);
  const canOpen = !WORD_CHARACTER.test(left) || !PUNCTUATION.test(first);
  const canClose = !WORD_CHARACTER.test(right) || !PUNCTUATION.test(inner.at(-1) ?? '');
  if (!touchesEmphasis && canOpen && canClose) return DELIMITERS[mark] + inner + DELIMITERS[mark];
  return mark === 'struck' ? `<del>${inner}</del>` : inner;
}

/** Code joins code whatever its emphasis: the backticks of two spans that touched would pair up wrongly. */
function joins(a: Style, b: Style): boolean {
  if (a === b) return true;
  if (a.code !== b.code || a.link !== b.link || a.struck !== b.struck) return false;
  return a.code || (a.strong === b.strong && a.emphasis === b.emphasis);
}

function shared(a: Style, b: Style): Style {
  if (a === b) return a;
  if (a === PLAIN || b === PLAIN) return PLAIN;
  return {
    link: a.link === b.link ? a.link : '',
    strong: a.strong && b.strong,
    emphasis: a.emphasis && b.emphasis,
    struck: a.struck && b.struck,
    code: a.code && b.code,
  };
}
