/** Finds the name by which a link reaches a heading or a term. Generators put it on it, in it, before it or around it. */
import type { AnyNode, Element } from 'domhandler';
import { BLOCKS, HEADINGS, isElement } from '../html/elements.ts';
import { parentOf } from '../html/nearby.ts';
import { isCopyButton } from '../html/signals.ts';

const MAX_ANCHOR_CHARS = 500;
const NUMBERED = /^(?:id[mp]?-?[\d.]+|index-\d+|d\d+e\d+|:r\w+:)$/;
/** The frame of a page, which its first heading merely happens to open. */
const FRAME =
  /^(?:_*(?:next|nuxt|docusaurus.*)|app|root|VPContent|top|(?:(?:main|page|site|doc|body|content|wrapper|container)[-_]?)+)$/i;

/** Says whether a generator numbered an anchor, which is then another at the next build. */
export function isNumberedAnchor(name: string): boolean {
  return NUMBERED.test(name);
}

/** Gives the name under which an element is a link's target, if it is one. */
export function targetName({ name, attribs }: Element): string | undefined {
  const target = attribs.id || (name === 'a' ? attribs.name : undefined);
  return target && target.length <= MAX_ANCHOR_CHARS ? target : undefined;
}

/** Gives the anchor of a heading or term. `passed` has the targets met since the last text, the nearest last. */
export function anchorOf(title: Element, passed: Element[]): string | null {
  const own: string[] = [];
  const linked: string[] = [];
  const collect = (element: Element): void => {
    const target = targetName(element);
    if (target && !isNoteMark(element) && !isCopyButton(element)) own.push(target);
    if (element.attribs.href?.includes('#')) linked.push(fragmentOf(element.attribs.href));
    if (!isNoteMark(element)) for (const child of element.children) if (isElement(child)) collect(child);
  };
  collect(title);
  const beside = permalinkBeside(title);
  if (beside) collect(beside);
  const around = passed
    .filter((target) => isPartOfPage(target) && leadsTo(target, title))
    .map((element) => targetName(element) as string);
  const names = [...own, ...around.reverse()];
  // The permalink says which of several names the page itself gives out. GitHub's script adds the prefix.
  const given = linked.find((name) => names.includes(name) || names.includes(`user-content-${name}`));
  return given ?? names.find((name) => !isNumberedAnchor(name)) ?? names[0] ?? null;
}

/** Gives the anchor of a term or a signature. What holds a whole list of them is not the first one's. */
export function entryAnchorOf(term: Element, passed: Element[]): string | null {
  const parent = parentOf(term);
  if (/\b(?:footnote|citation)/.test(parent?.attribs.class ?? '')) return null;
  const isOwn = (target: Element): boolean =>
    target === term || (target === parent && parent.name !== 'section') || target.children.length === 0;
  return anchorOf(term, passed.filter(isOwn));
}

/** Gives a section's children with its heading first. A badge or a version that stands before it is part of the section. */
export function headingFirst({ children }: Element): AnyNode[] {
  const index = children.findIndex((node) => isElement(node) && BLOCKS.has(node.name));
  const heading = children[index] as Element | undefined;
  if (!heading || !HEADINGS.has(heading.name) || !children.slice(0, index).some(hasContent)) return children;
  return [heading, ...children.toSpliced(index, 1)];
}

const hasContent = (node: AnyNode): boolean => isElement(node) && node.children.length > 0;

function isPartOfPage(element: Element): boolean {
  const { name, attribs } = element;
  if (name === 'a' || name === 'section') return true;
  return name !== 'main' && name !== 'body' && name !== 'html' && !FRAME.test(attribs.id ?? '');
}

/** A box that ended before the title is a place of its own, though nothing in it was text. */
function leadsTo(target: Element, title: Element): boolean {
  if (target.name === 'a' || !target.children.some(hasContent)) return true;
  let outer: Element | undefined = title;
  while (outer && outer !== target) outer = parentOf(outer);
  return outer === target;
}

/** A footnote's mark is the target of the way back from the note. */
function isNoteMark({ name, attribs }: Element): boolean {
  return name === 'sup' || attribs.role === 'doc-noteref';
}

function permalinkBeside({ next }: Element): Element | undefined {
  if (!next || !isElement(next) || next.name !== 'a') return undefined;
  const target = targetName(next);
  const href = next.attribs.href ?? '';
  return href.length > 1 && href.startsWith('#') && target?.endsWith(fragmentOf(href)) ? next : undefined;
}

function fragmentOf(href: string): string {
  const fragment = href.slice(href.indexOf('#') + 1);
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}
