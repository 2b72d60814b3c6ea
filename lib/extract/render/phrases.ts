/** Writes what stands within a line: text, marks, links, pictures, formulas and signs. */
import type { Element } from 'domhandler';
import { isElement } from '../html/elements.ts';
import type { Content } from '../html/main-content.ts';
import { neighbour, shortText } from '../html/nearby.ts';
import { tellsState } from '../html/signals.ts';
import { addressBudget, destinationResolver } from '../markdown/destinations.ts';
import { InlineWriter, type Style, withMark } from '../markdown/inline.ts';
import { imageSource } from './pictures.ts';
import { scriptOf } from './scripts.ts';
import { seemsApart } from './spacing.ts';
import { iconText, isIcon, namesOrnament, speaksForIcon, speaksForTwin, tickOf } from './symbols.ts';
import type { Traits } from './traits.ts';

const MARKS = new Map<string, Exclude<keyof Style, 'link'>>([
  ...['b', 'strong'].map((name) => [name, 'strong'] as const),
  ...['i', 'em', 'cite', 'dfn', 'var'].map((name) => [name, 'emphasis'] as const),
  ...['s', 'del', 'strike'].map((name) => [name, 'struck'] as const),
  ...['code', 'kbd', 'samp', 'tt'].map((name) => [name, 'code'] as const),
]);
/** A longer description is of a picture, and not the word that the picture stands for. */
const MAX_SIGN_CHARS = 20;

/** Where a line stands. Markdown allows no blocks in any but `flow` and `item`. */
export type Place = 'flow' | 'item' | 'heading' | 'cell' | 'signature';

export class PhraseWriter {
  readonly line: InlineWriter;
  place: Place = 'flow';
  readonly #omitted: Content['omitted'];
  readonly #resolve: (href: string) => string;
  readonly #visitChildren: (parent: Element, style: Style) => void;

  constructor(
    omitted: Content['omitted'],
    page: { base: string; html: string },
    visitChildren: (parent: Element, style: Style) => void,
  ) {
    this.#omitted = omitted;
    // Charged apart: an address may be resolved and never written, or written for each block that its link spans.
    this.#resolve = destinationResolver(page.base, addressBudget(page.html.length));
    this.line = new InlineWriter(addressBudget(page.html.length));
    this.#visitChildren = visitChildren;
  }

  /** Writes an inline element that is part of the content. */
  write(element: Element, traits: Traits, style: Style): void {
    const { name } = element;
    const isBox = traits.isBox || name === 'button';
    if (!style.code && (isBox || (this.line.isTouching && seemsApart(element)))) this.line.keepApart();
    if (name === 'br') this.line.lineBreak();
    else if (name === 'img') this.#picture(element, traits, style);
    else if (name === 'sup' || name === 'sub') this.#script(element, style);
    else if (name === 'button' && element.attribs.disabled !== undefined)
      this.#disabled(shortText(element, this.#omitted), style);
    else if (name === 'q') this.#enclosed(element, '“', '”', style);
    else if (isIcon(element, traits.idiom === 'icon')) this.#sign(element, style);
    else this.#visitChildren(element, this.#styleWithin(element, traits, style));
    if (isBox && !style.code) this.line.keepApart();
  }

  /** Writes what a reader learns from an element that is no text to read, such as a ticked box or an icon. */
  writeOmitted(element: Element, { idiom }: Traits, style: Style): void {
    const { name, attribs } = element;
    if (attribs.hidden !== undefined || /display:\s*none/.test(attribs.style ?? '')) return;
    const isInCell = this.place === 'cell';
    if (name === 'input' && attribs.disabled !== undefined && /^(?:submit|button)$/.test(attribs.type ?? '')) {
      if (tellsState(attribs.value ?? '', true)) this.#disabled(attribs.value ?? '', style);
    } else if (idiom === 'spoken') {
      const isLabel = this.#maySign(style) && speaksForIcon(element, this.#omitted, isInCell);
      if (isLabel || speaksForTwin(element, this.#omitted)) this.#word(shortText(element), style);
    } else if (
      name === 'input' ||
      attribs.role === 'checkbox' ||
      (name !== 'img' && isIcon(element, idiom === 'icon'))
    ) {
      this.#sign(element, style);
    } else if (attribs['aria-hidden'] === 'true' && (isInCell || this.place === 'item')) {
      // The frame of an icon, or a tick that is a character.
      const inner = element.children.find(isElement);
      if (inner?.name === 'svg' || shortText(element).length <= 2) this.#sign(element, style);
    }
  }

  #styleWithin({ name, attribs }: Element, { idiom }: Traits, style: Style): Style {
    if (name === 'a' && attribs.href !== undefined) {
      const isOwnLink = this.place === 'signature' || (this.place === 'heading' && attribs.href.startsWith('#'));
      return isOwnLink ? style : { ...style, link: this.#resolve(attribs.href) };
    }
    const mark = idiom === 'struck' || attribs['data-a-strike'] ? 'struck' : MARKS.get(name);
    // Emphasis within code would break one code span into many.
    return !mark || style[mark] || (style.code && mark !== 'struck') ? style : withMark(style, mark);
  }

  /** The icon of a link or a heading is a control or an ornament. In a table it is the cell's value. */
  #maySign(style: Style): boolean {
    return this.place === 'cell' || (!style.link && (this.place === 'flow' || this.place === 'item'));
  }

  #sign(element: Element, style: Style): void {
    if (!this.#maySign(style)) return;
    const isTicked = tickOf(element, this.place !== 'flow');
    if (isTicked !== undefined) this.line.tick(isTicked);
    else if (element.name !== 'input') this.#word(iconText(element), style);
  }

  /** Without the remark, a grey "Add to cart" would read as an offer. */
  #disabled(label: string, style: Style): void {
    if (label) this.line.text(` ${label} (disabled) `, style);
  }

  #word(text: string, style: Style): void {
    if (!text) return;
    this.line.keepApart();
    this.line.text(/^[✓✗]$/.test(text) ? `${text} ` : text, style);
    this.line.keepApart();
  }

  #picture(image: Element, { idiom }: Traits, style: Style): void {
    const alt = image.attribs.alt?.trim() ?? '';
    const isSign = alt !== '' && alt.length <= MAX_SIGN_CHARS;
    if (isSign && /^\p{Extended_Pictographic}/u.test(alt) && !/[a-z]/i.test(alt)) {
      this.line.text(alt, style);
      return;
    }
    // A bullet that is drawn as a picture.
    if (image.attribs.alt === '' && this.place === 'item' && !style.link && neighbour(image, 'next')?.name === 'a')
      return;
    const source = imageSource(image);
    const address = source && this.#resolve(source);
    const isWord =
      isSign &&
      !namesOrnament(alt) &&
      (this.place === 'cell' || (this.#maySign(style) && isIcon(image, idiom === 'icon')));
    if (address) this.line.image(alt, address, style, isWord);
    else if (isWord) this.#word(alt, style);
  }

  #script(element: Element, style: Style): void {
    const script = scriptOf(element, this.line.tail);
    if (!script) this.#visitChildren(element, style);
    else if ('text' in script) this.line.text(script.text, style);
    else {
      this.#enclosed(element, script.open, script.close, style);
      this.line.keepApart();
    }
  }

  #enclosed(element: Element, open: string, close: string, style: Style): void {
    this.line.text(open, style);
    this.#visitChildren(element, style);
    this.line.text(close, style);
  }
}
