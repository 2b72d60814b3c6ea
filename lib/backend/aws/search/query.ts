/** A query in OpenSearch's DSL. Text goes only where it is read as terms, never as syntax. */
import type { Query, SearchRequest } from '../../search-index.ts';
import type { WordField } from '../../text/fields.ts';
import { neighbourPairs, soughtPhrases } from '../../text/sought.ts';
import { termsOf } from '../../text/terms.ts';

const BOOSTS: Record<WordField, number> = { title: 1, headings: 0.5, url: 0.3, text: 2 };
const EVERY_FIELD = Object.entries(BOOSTS).map(([field, boost]) => `terms.${field}^${boost}`);

function phrase(terms: string[], titleOnly: boolean): object {
  const fields = titleOnly ? ['terms.title'] : EVERY_FIELD;
  // A tie breaker of 1 adds the fields' scores up.
  return { multi_match: { type: 'phrase', query: terms.join(' '), fields, tie_breaker: 1 } };
}

function filter(query: Query): object {
  switch (query.kind) {
    case 'words':
      return phrase(termsOf(query.text), query.field === 'title');
    case 'site':
      return { term: { sites: query.host } };
    case 'not':
      return { bool: { must_not: filter(query.part) } };
    case 'and':
      return { bool: { filter: query.parts.map(filter) } };
    case 'or':
      if (query.parts.length === 0) return { match_none: {} };
      return { bool: { should: query.parts.map(filter), minimum_should_match: 1 } };
  }
}

export function compileQuery({ query, crawlIds, exceptCrawlIds = [] }: SearchRequest): object {
  const phrases = soughtPhrases(query);
  return {
    bool: {
      filter: [filter(query), ...(crawlIds.length > 0 ? [{ terms: { crawlId: crawlIds } }] : [])],
      must_not: [{ term: { removed: true } }, { terms: { crawlId: exceptCrawlIds } }],
      should: [
        ...phrases.map(({ terms, titleOnly }) => phrase(terms, titleOnly)),
        ...neighbourPairs(phrases).map(({ terms }) => phrase(terms, false)),
      ],
      minimum_should_match: 0,
    },
  };
}
