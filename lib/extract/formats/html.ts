import type { Document } from 'domhandler';
import { robotsDirectives } from '../../web/robots/robots-tag.ts';
import type { Selection } from '../fields/select.ts';
import { docsearchMatches, type FieldMatches } from '../fields/values.ts';
import { makeHeading } from '../html/drawn-headings.ts';
import { findMainContent } from '../html/main-content.ts';
import { languageOf, readMetadata } from '../html/metadata.ts';
import { parseHtml } from '../html/parse.ts';
import { referencesOf } from '../html/references.ts';
import { isShell } from '../html/shell.ts';
import { withoutSignOuts } from '../html/sign-out.ts';
import { hasStreamedParts } from '../html/streamed.ts';
import { findWall } from '../html/wall.ts';
import { baseUrlOf, encodeQuery, parseRefresh, resolveLinks } from '../page/links.ts';
import type { ExtractedPage } from '../page/page.ts';
import { renderDocument } from '../render/render.ts';

/** What is read from a body of one format. Its title is not yet bounded, and may be blank. */
export type Reading = Omit<ExtractedPage, 'mediaType' | 'looksMissing' | 'looksBroken' | 'fields'> & {
  fieldMatches?: FieldMatches;
};

export interface HtmlOptions {
  isXhtml?: boolean;
  encoding?: string;
  isSignedIn?: boolean;
  /** Applies the user's selectors and fields. */
  select?: (document: Document) => Selection;
}

const OPENING_TAG = /<(?:body|html)[\s>]/i;
const CLOSING_TAG = /<\/(?:body|html)\s*>/i;
const USUAL_ENDING_CHARS = 200;

/** Reads an HTML page's metadata, links and main content. */
export function readHtml(html: string, url: string, options: HtmlOptions = {}): Reading {
  const { isXhtml = false, encoding = 'utf-8', select } = options;
  const document = parseHtml(html, isXhtml, { dropsColours: !select });
  const metadata = options.isSignedIn ? withoutSignOuts(readMetadata(document)) : readMetadata(document);
  const meta = (name: string): string[] => metadata.meta.get(name) ?? [];
  const base = baseUrlOf(metadata.base, url);
  const robots = robotsDirectives([...meta('robots'), ...meta('gossamer')]);
  const refresh = parseRefresh(meta('refresh')[0] ?? '', base, url);
  const hrefs = metadata.hrefs.map((href) => encodeQuery(href, encoding));
  // Without scripts nothing draws a route, and one that names an element is an anchor.
  const isRoute = (href: string): boolean =>
    !href.startsWith('#') || (metadata.hasScripts && !metadata.anchors.has(href.slice(1)));
  const references = referencesOf(metadata, base, encoding);
  const selection = select?.(document);
  metadata.drawnHeadings.forEach(makeHeading);
  const content = selection?.content ?? findMainContent(document);
  const language = languageOf(metadata);
  const { text, markdown, sections, headings } = renderDocument(content, { base, html, language });
  const needsBrowser =
    metadata.hasScripts && !refresh?.isImmediate && (isShell(content) || hasStreamedParts(document, text.length));
  return {
    title: [metadata.title, meta('og:title')[0], headings[0]].find((title) => title?.trim()) ?? '',
    language,
    headings,
    text,
    markdown,
    sections,
    links: robots.nofollow ? [] : resolveLinks(refresh ? [refresh.url, ...hrefs] : hrefs, base, isRoute),
    fieldMatches: new Map([...docsearchMatches(metadata.meta), ...(selection?.fields ?? [])]),
    matchedSelectors: selection?.matchedSelectors,
    refreshTo: refresh?.isImmediate ? refresh.url : null,
    noindex: robots.noindex,
    canonical: resolveLinks([encodeQuery(metadata.canonical ?? '', encoding)], base)[0] ?? null,
    references: needsBrowser ? { ...references, anchors: undefined } : references,
    isShell: needsBrowser,
    wall: findWall(document, url),
    isBlank: content.isBlank || text === '',
    closed: CLOSING_TAG.test(html.slice(-USUAL_ENDING_CHARS)) || CLOSING_TAG.test(html) || !OPENING_TAG.test(html),
  };
}
