/** All the work that one fetched body costs the processor: extraction, hashing and compression. */
import { extractPage } from '../../extract/extract.ts';
import type { PageText } from '../../store/batches.ts';
import { digest } from '../../store/keys.ts';
import { jsonRecord, newRecordId, responseRecord } from '../../store/warc.ts';
import { headersOf } from '../../web/headers.ts';
import { robotsDirectives } from '../../web/robots-tag.ts';
import type { Reading, ReadRequest } from './reader.ts';

export function readPage({ url, at, response }: ReadRequest): Reading {
  const page = extractPage({ url, body: response.body, contentType: response.contentType });
  if (!page) return { kind: 'refused', reason: 'content_type', message: 'The body is not HTML or text.' };

  const directives = robotsDirectives(headersOf(response, 'x-robots-tag'));
  const links = directives.nofollow ? [] : page.links;
  const { title, headings, text, markdown } = page;
  const id = newRecordId();
  const converted: PageText = { title, headings, text, markdown, links };
  return {
    kind: 'page',
    mediaType: page.mediaType,
    title,
    language: page.language,
    links,
    refreshTo: page.refreshTo,
    noindex: page.noindex || directives.noindex,
    hash: digest(`${title}\n${text}`),
    responseRecord: responseRecord({ id, at, url }, response),
    textRecord: jsonRecord({ type: 'conversion', at, url, refersTo: id }, converted),
  };
}
