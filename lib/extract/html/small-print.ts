/** A footer that no tag or class announces: the last few short blocks of a page, known by what they say. */
import type { Element, ParentNode } from 'domhandler';
import { BLOCKS, isElement, isText, wordSet } from './elements.ts';
import type { MainContent } from './main-content.ts';
import { renderText } from './text.ts';

const MAX_BLOCKS = 6;
const MAX_BLOCK_CHARS = 300;
const MIN_PARAGRAPH_CHARS = 80;
const MAX_FOOTER_PARAGRAPHS = 1;
const PLAIN = wordSet('p div center address small span font');
/** The search goes no further back than one of these. */
const STRUCTURED = wordSet('h1 h2 h3 h4 h5 h6 pre table ul ol dl blockquote figure article');

const FOOTER_NAME = /foot(?:er|\b)|copyright|colophon|legal|credits|site-?info|(?:small|fine)-?print|powered/i;
const FOOTER_WORDS = /^(?:©|copyright (?:©|\(c\)|\d))|all rights reserved|^(?:proudly )?powered by/i;
/** Enough below a rule or a footer. Anything else there may be a postscript, and stays. */
const LOOSE_FOOTER_WORDS =
  /©|\b(?:copyright|footer|(?:powered|hosted|served|maintained|sponsored) (?:by|from|on)|mirror(?:ed)? (?:of|by|from|at|on)|(?:generated|rendered|built) (?:by|on|at|in|with|\d)|last (?:updated|modified)|webmaster|privacy policy|terms of (?:use|service)|server at)\b|\b(?:build|token|nonce|session|request(?: id)?)\b[ :=#]{1,3}(?:[\w.-]{0,40}\d|\w{10,}\W*$)/i;

const BARE_TOKEN = /^(?=.*\d)(?=.*[a-f])[\da-f-]{8,}$/;

interface Closing {
  element: Element;
  isBelowRule: boolean;
  /** The paragraphs found above it so far. Below several, it goes on with the text, whatever rule comes before. */
  paragraphsAbove: number;
}

export function findSmallPrint({ roots, omitted, boilerplate }: MainContent): Element[] {
  const closing: Closing[] = [];
  const boundaries = new Set(boilerplate);

  /** False once it meets what is surely content. */
  function collect({ children }: ParentNode): boolean {
    for (let index = children.length - 1; index >= 0; index--) {
      const node = children[index];
      if (!node || !isElement(node)) continue;
      if (node.name === 'hr' || boundaries.has(node))
        for (const each of closing) each.isBelowRule ||= each.paragraphsAbove <= MAX_FOOTER_PARAGRAPHS;
      if (omitted.has(node)) continue;
      if (STRUCTURED.has(node.name) || closing.length > MAX_BLOCKS) return false;
      if (PLAIN.has(node.name) && isOneBlock(node)) {
        if (isParagraph(node, omitted)) for (const each of closing) each.paragraphsAbove++;
        closing.push({ element: node, isBelowRule: false, paragraphsAbove: 0 });
      } else if (!collect(node)) return false;
    }
    return true;
  }

  const root = roots.at(-1);
  // On a page that has nothing else, the first block is the content whatever it says.
  if (root && collect(root)) closing.pop();
  return closing.filter((each) => isSmallPrint(each, omitted)).map(({ element }) => element);
}

function isParagraph(element: Element, omitted: MainContent['omitted']): boolean {
  return element.name === 'p' && renderText({ roots: [element], omitted }).length >= MIN_PARAGRAPH_CHARS;
}

function isOneBlock({ children, name, prev }: Element): boolean {
  const isInSentence = !BLOCKS.has(name) && !!prev && isText(prev) && prev.data.trim() !== '';
  return !isInSentence && !children.some((child) => isElement(child) && BLOCKS.has(child.name));
}

function isSmallPrint({ element, isBelowRule }: Closing, omitted: MainContent['omitted']): boolean {
  const text = renderText({ roots: [element], omitted });
  if (text.length > MAX_BLOCK_CHARS) return false;
  if (FOOTER_WORDS.test(text) || FOOTER_NAME.test(`${element.attribs.class} ${element.attribs.id}`)) return true;
  return isBelowRule && (LOOSE_FOOTER_WORDS.test(text) || BARE_TOKEN.test(text));
}
