import type { Element, ParentNode } from 'domhandler';
import { isElement, isText } from '../html/elements.ts';

const LANGUAGE_CLASS =
  /(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourceCode\s+)([\w+#-]{1,30})(?:[\s;]|$)/;
const LANGUAGE_NAME = /^[\w+#-]{1,30}$/;
/** A wrapper's classes are read again for every `pre` in it. */
const MAX_CLASS_CHARS = 300;
const NO_LANGUAGE = /^(?:default|none|plain|plaintext|text)$/;

/** Highlighters name the language on the `code` inside a `pre`, on the `pre`, or on one of two wrappers. */
export function codeLanguage(pre: Element): string {
  const holders: (ParentNode | null | undefined)[] = [
    pre.children.find(isElement),
    pre,
    pre.parent,
    pre.parent?.parent,
  ];
  for (const holder of holders) {
    if (!holder || !isElement(holder)) continue;
    const { attribs } = holder;
    const name =
      attribs['data-language'] ??
      attribs['data-lang'] ??
      LANGUAGE_CLASS.exec(attribs.class?.slice(0, MAX_CLASS_CHARS) ?? '')?.[1];
    if (name && LANGUAGE_NAME.test(name)) return NO_LANGUAGE.test(name) ? '' : name.toLowerCase();
  }
  return '';
}

/** Lazy loaders keep the real address out of `src`. Tracking pixels and spacers have none worth showing. */
export function imageSource({ attribs }: Element): string | undefined {
  if (/^[01]$/.test(attribs.width ?? '') || /^[01]$/.test(attribs.height ?? '')) return undefined;
  return attribs['data-src'] || attribs.src || attribs.srcset?.trim().split(/,?\s/, 1)[0];
}

/** Markdown numbers an item with at most nine digits and no sign. */
export function listStart({ attribs }: Element): number {
  return /^\d{1,8}$/.test(attribs.start ?? '') ? Number(attribs.start) : 1;
}

/** Whether a `sup` follows a digit and holds a number or one letter, unlike a footnote's mark or the end of "2nd". */
export function isExponent({ prev, children: [first] }: Element): boolean {
  const followsDigit = !!prev && isText(prev) && /\d/.test(prev.data.slice(-1));
  return followsDigit && !!first && isText(first) && /^(?:[-+−]?\d+|[a-z])$/i.test(first.data);
}

/** The title of a note or a document that only a style sheet sets apart from the text below it. */
export function isLabel({ attribs }: Element): boolean {
  return (
    attribs.class !== undefined && /(?:^| )(?:(?:admonition|topic|fancy)[-_]title|rubric)(?: |$)/.test(attribs.class)
  );
}
