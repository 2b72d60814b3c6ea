import type { Element, ParentNode } from 'domhandler';
import { isElement } from '../html/elements.ts';

const LANGUAGE_CLASS =
  /(?:^|\s)(?:language-|lang-|highlight-(?:source-)?|brush:\s*|sourceCode\s+)([\w+#-]{1,30})(?:[\s;]|$)/;
const LANGUAGE_NAME = /^[\w+#-]{1,30}$/;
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
    const name = attribs['data-language'] ?? attribs['data-lang'] ?? LANGUAGE_CLASS.exec(attribs.class ?? '')?.[1];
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
