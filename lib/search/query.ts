/** The query language, parsed to the tree that both engines compile. Every text parses; what exceeds a limit is left out. */
import type { Query } from '../backend/search-index.ts';
import { isStopTerm } from '../backend/text/sought.ts';
import { termsOf } from '../backend/text/terms.ts';
import { hostOf, type QueryToken, splitSpaceless, tokenize, withoutScheme } from './query-tokens.ts';

/** In UTF-16 units. */
export const MAX_QUERY_LENGTH = 1000;
/** Words, phrases and sites. Each becomes up to twelve of the 1,024 clauses that OpenSearch allows. */
export const MAX_QUERY_TERMS = 64;
/** Deeper brackets are read as if they were not there. */
export const MAX_QUERY_DEPTH = 6;

interface Parser {
  tokens: QueryToken[];
  match: 'all' | 'any';
  termsLeft: number;
  /** Words such as "how" and "the", typed with no quotes. */
  fillers: Set<Query>;
}

export function parseQuery(text: string, match: 'all' | 'any'): Query {
  const tokens = balanced(tokenize(text.slice(0, MAX_QUERY_LENGTH).toWellFormed()));
  return (
    parseGroup({ tokens, match, termsLeft: MAX_QUERY_TERMS, fillers: new Set() }, false) ?? { kind: 'or', parts: [] }
  );
}

/** Drops brackets that close nothing or lie too deep. */
function balanced(tokens: QueryToken[]): QueryToken[] {
  let depth = 0;
  return tokens.filter(({ kind }) => {
    if (kind === 'open') return ++depth <= MAX_QUERY_DEPTH;
    if (kind === 'close') return depth > 0 && depth-- <= MAX_QUERY_DEPTH;
    return true;
  });
}

function combine(kind: 'and' | 'or', parts: (Query | null)[]): Query | null {
  const flat = parts.flatMap((part) => (part?.kind === kind ? part.parts : (part ?? [])));
  return flat.length > 1 ? { kind, parts: flat } : (flat[0] ?? null);
}

function isFilter(query: Query): boolean {
  return 'parts' in query ? query.parts.every(isFilter) : query.kind !== 'words';
}

/** What words that merely stand next to each other mean. */
function sideBySide(parser: Parser, parts: Query[]): Query | null {
  const words = parts.filter((part) => !isFilter(part));
  // A page has one host, so two sites can only mean either.
  const sites = parts.filter((part) => part.kind === 'site');
  const otherFilters = parts.filter((part) => isFilter(part) && part.kind !== 'site');
  // Where any word will do, a filler would bring in nearly every page.
  const telling = words.filter((word) => !parser.fillers.has(word));
  const sought = parser.match === 'all' ? combine('and', words) : combine('or', telling.length > 0 ? telling : words);
  return combine('and', [sought, combine('or', sites), ...otherFilters]);
}

/** `OR` and `AND` are operators only between two things; elsewhere they are words that someone is looking for. */
function operatorOf(token: QueryToken, next: QueryToken | undefined): string | null {
  if (token.kind !== 'word' || token.negated || token.inTitle || !next || next.kind === 'close') return null;
  return token.text === 'OR' || token.text === 'AND' ? token.text : null;
}

/** `OR` binds tighter than a space, as in web search: `a b OR c` is `a (b OR c)`. */
function parseGroup(parser: Parser, inTitle: boolean): Query | null {
  const parts: Query[] = [];
  let afterOr = false;
  for (let token = parser.tokens.shift(); token && token.kind !== 'close'; token = parser.tokens.shift()) {
    const operator = parts.length > 0 ? operatorOf(token, parser.tokens[0]) : null;
    if (operator) {
      afterOr = operator === 'OR';
      continue;
    }
    const operand = parseOperand(parser, token, inTitle || token.inTitle);
    if (!operand) continue;
    const part: Query = token.negated ? { kind: 'not', part: operand } : operand;
    parts.push(afterOr ? (combine('or', [parts.pop() ?? null, part]) ?? part) : part);
    afterOr = false;
  }
  return sideBySide(parser, parts);
}

function parseOperand(parser: Parser, token: Exclude<QueryToken, { kind: 'close' }>, inTitle: boolean): Query | null {
  if (token.kind === 'open') return parseGroup(parser, inTitle);
  if (token.kind === 'site') {
    const host = hostOf(token.text);
    return host && parser.termsLeft-- > 0 ? { kind: 'site', host } : null;
  }
  const whole = withoutScheme(token.text);
  const words = (token.kind === 'phrase' || token.negated ? [whole] : splitSpaceless(whole))
    .filter((text) => termsOf(text).length > 0 && parser.termsLeft-- > 0)
    .map((text): Query => (inTitle ? { kind: 'words', text, field: 'title' } : { kind: 'words', text }));
  if (token.kind === 'word' && words[0] && termsOf(whole).every(isStopTerm)) parser.fillers.add(words[0]);
  return sideBySide(parser, words);
}
