/** All the work that one fetched body costs the processor: extraction, hashing and compression. */

import { extractDocument } from '../extract/document.ts';
import { parseRefresh } from '../extract/page/links.ts';
import type { PageSource } from '../extract/page/page.ts';
import { unfollowedTargets } from '../extract/page/references.ts';
import type { PageText } from '../store/crawl/batches.ts';
import {
  jsonOf,
  jsonRecord,
  mergedJsonRecord,
  newRecordId,
  type Pack,
  parseJsonRecord,
  responseRecord,
} from '../store/crawl/warc.ts';
import { digest } from '../store/keys.ts';
import { headerOf, headersOf } from '../web/http/headers.ts';
import { robotsDirectives } from '../web/robots/robots-tag.ts';
import { lineHashesOf } from './line-hashes.ts';
import type { Reading, ReadRequest } from './reader.ts';
import { stableHashOf } from './stable-hash.ts';

/** With less text than this, two pages are copies only if their titles agree as well. */
const MIN_TELLING_TEXT = 200;
const HASH_LENGTH = 24;
const LINKS_HASH_LENGTH = 12;

function sourceOf({ url, response, selectors, renderedHtml, isSignedIn }: ReadRequest): PageSource {
  const { body, contentType } =
    renderedHtml === undefined
      ? response
      : { body: Buffer.from(renderedHtml), contentType: 'text/html; charset=utf-8' };
  return { url, body, contentType, isSignedIn, contentLanguage: headerOf(response, 'content-language'), ...selectors };
}

function duplicateHashOf(title: string, text: string, fieldsLine: string): string | undefined {
  if (text === '') return undefined;
  return digest((text.length >= MIN_TELLING_TEXT ? text : `${title}\n${text}`) + fieldsLine, HASH_LENGTH);
}

async function readPage(request: ReadRequest, pack?: Pack): Promise<Reading> {
  const { url, at, response, knownHash, knownStableHash, wantsStableHash } = request;
  const page = await extractDocument(sourceOf(request));
  if ('refused' in page) return { kind: 'refused', reason: page.refused, message: page.message };

  const directives = robotsDirectives(headersOf(response, 'x-robots-tag'));
  const refresh = parseRefresh(headerOf(response, 'refresh') ?? '', url);
  const links = directives.nofollow ? [] : refresh ? [refresh.url, ...page.links] : page.links;
  const { title, headings, text, markdown, sections, fields, matchedSelectors } = page;
  const { mediaType, language, canonical, isShell, isBlank, looksMissing, looksBroken, closed } = page;
  const id = newRecordId();
  const content: Omit<PageText, keyof typeof pageLinks> = { title, headings, text, markdown, sections, fields };
  const pageLinks = { links, references: page.references };
  const [contentJson, linksJson] = [jsonOf(content), jsonOf(pageLinks)];
  const [hash, linksHash] = [digest(contentJson, HASH_LENGTH), digest(linksJson, LINKS_HASH_LENGTH)];
  const needsStableHash = wantsStableHash === 'always' || (wantsStableHash === 'if_new' && hash !== knownHash);
  const stableHash = needsStableHash ? stableHashOf(page) : undefined;
  const records =
    hash === knownHash || (stableHash && stableHash === knownStableHash)
      ? undefined
      : {
          response: responseRecord({ id, at, url }, response, pack),
          text: mergedJsonRecord({ type: 'conversion', at, url, refersTo: id }, contentJson, linksJson, pack),
        };
  const hasNewLinks = knownHash !== undefined && linksHash !== request.knownLinksHash;
  // Pages that differ in a field are no copies.
  const fieldsLine = fields ? `\n${JSON.stringify(fields)}` : '';
  return {
    kind: 'page',
    ...{ mediaType, title, language, links, canonical, isShell, isBlank, looksMissing, looksBroken, closed },
    hash,
    stableHash,
    refreshTo: page.refreshTo ?? (refresh?.isImmediate ? refresh.url : null),
    wall: page.wall,
    noindex: page.noindex || directives.noindex,
    duplicateHash: duplicateHashOf(title, text, fieldsLine),
    fields,
    matchedSelectors,
    lineHashes: lineHashesOf(text, url),
    characters: text.length,
    records,
    linksHash,
    linksRecord: hasNewLinks ? jsonRecord({ type: 'metadata', at, url }, pageLinks) : undefined,
    unfollowed: request.checksLinks ? unfollowedTargets(url, pageLinks) : undefined,
  };
}

function readStoredText(record: Uint8Array): Reading {
  const { sections, ...text } = parseJsonRecord<PageText>(record);
  return { kind: 'stored-text', stableHash: sections && stableHashOf({ ...text, sections }) };
}

/** Reads one body in the calling thread. The code for sitemaps and articles is loaded when it is first needed. */
export async function readBody(request: ReadRequest, pack?: Pack): Promise<Reading> {
  if (request.as === 'page') return readPage(request, pack);
  if (request.as === 'stored-text') return readStoredText(request.response.body);
  if (request.as === 'sitemap') {
    const { parseSitemap } = await import('../web/sitemap/parse.ts');
    return { kind: 'sitemap', ...(await parseSitemap(request.response.body, request.url)) };
  }
  const { readForMonitor } = await import('./read-for-monitor.ts');
  return readForMonitor(request, sourceOf(request));
}
