import { type Document, Element, Text } from 'domhandler';
import { Tokenizer, type TokenizerCallbacks } from 'htmlparser2';
import { printable } from '../strings.ts';
import { isText, wordSet } from './elements.ts';
import { closeAtEndTag, closeBeforeStartTag, isInForeignContent } from './nesting.ts';
import { OpenElements } from './open-elements.ts';

const VOID = wordSet('area base basefont br col embed frame hr img input keygen link meta param source track wbr');

/**
 * Parses into the tree that cheerio and css-select work on, at most `MAX_TREE_DEPTH` deep and without comments.
 * It takes htmlparser2's tokenizer alone, because its `Parser` needs time quadratic in the depth of nesting.
 */
export function parseHtml(html: string, isXhtml = false): Document {
  const source = printable(html);
  const builder = new TreeBuilder(source, isXhtml);
  const tokenizer = new Tokenizer({ recognizeSelfClosing: isXhtml }, builder);
  tokenizer.write(source);
  tokenizer.end();
  return builder.open.document;
}

class TreeBuilder implements TokenizerCallbacks {
  readonly open = new OpenElements();
  readonly #source: string;
  readonly #isXhtml: boolean;
  /** One string for each tag or attribute name, so that it is lower-cased, hashed and stored once. */
  readonly #names = new Map<string, string>();
  #tag = '';
  #attributes: Record<string, string> = {};
  #attribute = '';
  #value = '';

  constructor(source: string, isXhtml: boolean) {
    this.#source = source;
    this.#isXhtml = isXhtml;
  }

  ontext(start: number, end: number): void {
    // The tokenizer gives -1 for what is left of a tag that the input ends in.
    if (start >= 0) this.#addText(this.#source.slice(start, end));
  }

  ontextentity(codePoint: number): void {
    this.#addText(characterOf(codePoint));
  }

  oncdata(start: number, end: number, closerLength: number): void {
    if (this.#isXhtml || this.isInForeignContext()) this.ontext(start, end - closerLength);
  }

  onopentagname(start: number, end: number): void {
    this.#tag = this.#name(start, end);
    this.#attributes = {};
  }

  onattribname(start: number, end: number): void {
    this.#attribute = this.#name(start, end);
  }

  onattribdata(start: number, end: number): void {
    this.#value += this.#source.slice(start, end);
  }

  onattribentity(codePoint: number): void {
    this.#value += characterOf(codePoint);
  }

  onattribend(): void {
    this.#attributes[this.#attribute] ??= this.#value;
    this.#value = '';
  }

  onopentagend(): void {
    this.#addElement(false);
  }

  onselfclosingtag(): void {
    this.#addElement(this.#isXhtml || this.#tag === 'svg' || this.#tag === 'math' || this.isInForeignContext());
  }

  onclosetag(start: number, end: number): void {
    closeAtEndTag(this.open, this.#name(start, end));
  }

  isInForeignContext(): boolean {
    return isInForeignContent(this.open);
  }

  oncomment(): void {}
  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onend(): void {}

  #name(start: number, end: number): string {
    const written = this.#source.slice(start, end);
    let name = this.#names.get(written);
    if (name === undefined) {
      name = written.toLowerCase();
      this.#names.set(written, name);
    }
    return name;
  }

  #addElement(isClosed: boolean): void {
    closeBeforeStartTag(this.open, this.#tag);
    const element = new Element(this.#tag, this.#attributes, [], TAG);
    if (isClosed || VOID.has(this.#tag)) this.open.append(element);
    else this.open.push(element);
  }

  #addText(text: string): void {
    const { children } = this.open.current;
    const last = children[children.length - 1];
    if (last && isText(last)) last.data += text;
    else this.open.append(new Text(text));
  }
}

/** Scripts and styles too are plain tags here, so that one comparison tells an element. */
const TAG = new Element('p', {}).type;

function characterOf(codePoint: number): string {
  return printable(String.fromCodePoint(codePoint));
}
