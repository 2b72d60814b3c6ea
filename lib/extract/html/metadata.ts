import type { Document, Element, ParentNode } from 'domhandler';
import { languageTag } from '../page/language.ts';
import { isDrawnHeading } from './drawn-headings.ts';
import { isElement, isText, tokensOf } from './elements.ts';
import { parseHtml } from './parse.ts';

/** What a page says about itself, as written. */
export interface Metadata {
  title?: string;
  base?: string;
  language?: string;
  canonical?: string;
  hasScripts: boolean;
  /** Of markup within a page, such as a `srcdoc`. */
  isEmbedded?: boolean;
  /** The contents of its meta elements, by lower-case `name`, `property` or `http-equiv`. */
  meta: Map<string, string[]>;
  /** The addresses of pages that it links to without `nofollow`, in document order. */
  hrefs: string[];
  /** What a fragment may name: each `id`, and the `name` of each `a`. */
  anchors: Set<string>;
  linkElements: Element[];
  images: Element[];
  /** Boxes that stand for headings. */
  drawnHeadings: Element[];
}

const PAGE_RELATIONS = new Set(['next', 'prev', 'previous', 'alternate']);
const SCRIPT_TYPE = /^\s*$|module|(?:java|ecma)script|babel/i;

export function readMetadata(document: Document): Metadata {
  const metadata = noMetadata();
  visit(document, metadata, false);
  return metadata;
}

function noMetadata(): Metadata {
  return {
    meta: new Map(),
    hrefs: [],
    anchors: new Set(),
    linkElements: [],
    images: [],
    drawnHeadings: [],
    hasScripts: false,
  };
}

export function languageOf({ language, meta }: Metadata): string | null {
  const claims = [language, ...['content-language', 'dc.language', 'og:locale'].map((name) => meta.get(name)?.[0])];
  return claims.map(languageTag).find(Boolean) ?? null;
}

function visit(parent: ParentNode, metadata: Metadata, isInSvg: boolean): void {
  for (const node of parent.children) {
    if (!isElement(node) || node.name === 'template') continue;
    const { attribs } = node;
    if (attribs.id) metadata.anchors.add(attribs.id);
    if (node.name === 'a' && attribs.name) metadata.anchors.add(attribs.name);
    switch (node.name) {
      case 'a':
      case 'area':
        addHref(metadata, attribs.href ?? attribs['xlink:href'], attribs.rel);
        metadata.linkElements.push(node);
        break;
      case 'div':
        if (isDrawnHeading(node)) metadata.drawnHeadings.push(node);
        break;
      case 'img':
        metadata.images.push(node);
        break;
      case 'frame':
      case 'iframe':
        addHref(metadata, attribs.src, undefined);
        addEmbedded(metadata, attribs.srcdoc);
        addEmbedded(metadata, node.children.find(isText)?.data);
        break;
      case 'noframes':
        addEmbedded(metadata, node.children.find(isText)?.data);
        break;
      case 'object':
      case 'embed':
        if (isDocument(node)) addHref(metadata, attribs.data ?? attribs.src, undefined);
        break;
      case 'link':
        if (namesPage(node)) addHref(metadata, attribs.href, attribs.rel);
        if (tokensOf(attribs.rel).includes('canonical')) metadata.canonical ??= attribs.href;
        break;
      case 'script':
        metadata.hasScripts ||= SCRIPT_TYPE.test(attribs.type ?? '');
        break;
      case 'meta':
        addMeta(metadata, node);
        break;
      case 'base':
        metadata.base ??= attribs.href;
        break;
      case 'title':
        if (!isInSvg) metadata.title ??= node.children.find(isText)?.data;
        break;
      case 'html':
      case 'body':
        metadata.language ||= attribs.lang || attribs['xml:lang'];
    }
    visit(node, metadata, isInSvg || node.name === 'svg');
  }
}

function addHref(metadata: Metadata, href: string | undefined, rel: string | undefined): void {
  if (href && !tokensOf(rel).includes('nofollow')) metadata.hrefs.push(href);
}

/** Markup that the parser leaves as text. One level is read, since each further one would parse the same text again. */
function addEmbedded(metadata: Metadata, html: string | undefined): void {
  if (!html?.includes('<') || metadata.isEmbedded) return;
  visit(parseHtml(html), { ...noMetadata(), hrefs: metadata.hrefs, isEmbedded: true }, false);
}

function isDocument({ attribs }: Element): boolean {
  if (attribs.type) return /html|pdf/i.test(attribs.type);
  return /\.(?:html?|pdf)(?:[?#]|$)/i.test(attribs.data ?? attribs.src ?? '');
}

/** Translations and further pages count. Feeds, alternate style sheets and copies for other media do not. */
function namesPage({ attribs }: Element): boolean {
  const relations = tokensOf(attribs.rel);
  if (relations.includes('stylesheet') || relations.includes('icon') || attribs.media) return false;
  return relations.some((relation) => PAGE_RELATIONS.has(relation)) && /^$|html/i.test(attribs.type ?? '');
}

function addMeta({ meta }: Metadata, { attribs, parent }: Element): void {
  let name = (attribs['http-equiv'] ?? attribs.name ?? attribs.property)?.trim().toLowerCase();
  if (!name || attribs.content === undefined || (name === 'refresh' && !attribs['http-equiv'])) return;
  // A browser with scripts stays on the page, and so must not be sent to a "please enable JavaScript" notice.
  if (name === 'refresh' && parent && isElement(parent) && parent.name === 'noscript') name = 'noscript refresh';
  const values = meta.get(name);
  if (values) values.push(attribs.content);
  else meta.set(name, [attribs.content]);
}
