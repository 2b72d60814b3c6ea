import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Query } from '../../lib/backend/search-index.ts';
import { termsOf } from '../../lib/backend/text/terms.ts';
import { MAX_QUERY_DEPTH, MAX_QUERY_LENGTH, MAX_QUERY_TERMS, parseQuery } from '../../lib/search/query.ts';
import { matchModes, typedQueries } from './typed-queries.ts';

function show(query: Query): string {
  if (query.kind === 'words') return `${query.field ?? ''}<${query.text}>`;
  if (query.kind === 'site') return `@${query.host}`;
  if (query.kind === 'not') return `!${show(query.part)}`;
  return `(${query.parts.map(show).join(query.kind === 'and' ? ' & ' : ' | ')})`;
}

function leaves(query: Query): Query[] {
  if (query.kind === 'not') return leaves(query.part);
  return 'parts' in query ? query.parts.flatMap(leaves) : [query];
}

describe('parseQuery', () => {
  it.each(
    Object.entries({
      'x y OR z': '(<x> & (<y> | <z>))',
      '(x y) OR z': '((<x> & <y>) | <z>)',
      'x AND y or z': '(<x> & <y> & <or> & <z>)',
      'OR x OR': '(<OR> & <x> & <OR>)',
      'NOT NULL': '(<NOT> & <NULL>)',
      '“x y” -"y z"': '(<x y> & !<y z>)',
      'x -(y OR z)': '(<x> & !(<y> | <z>))',
      'x OR -y': '(<x> | !<y>)',
      'e-mail --force x - y': '(<e-mail> & <--force> & <x> & <y>)',
      'Title:x -title:"y z"': '(title<x> & !title<y z>)',
      'title:(x OR y) z': '((title<x> | title<y>) & <z>)',
      'title:': '<title:>',
      'std::vector': '<std::vector>',
      'site:HTTPS://Docs.Example.com:8080/a': '@docs.example.com',
      'site:*.a.test site:[::1]:80': '(@a.test | @[::1])',
      '"never closed': '<never closed>',
      ') x AND (': '<x>',
      '* ? ""': '()',
    }),
  )('reads %s as %s', (text, tree) => {
    expect(show(parseQuery(text, 'all'))).toBe(tree);
  });

  it.each(
    Object.entries({
      'x y -z site:a.test': '((<x> | <y>) & @a.test & !<z>)',
      'x (site:a.test OR site:b.test)': '(<x> & (@a.test | @b.test))',
      'how to swim "it"': '(<swim> | <it>)',
      'to be': '(<to> | <be>)',
    }),
  )('under match=any reads %s as %s', (text, tree) => {
    expect(show(parseQuery(text, 'any'))).toBe(tree);
  });

  it('leaves out what exceeds its limits', () => {
    expect(leaves(parseQuery('x '.repeat(400), 'all'))).toHaveLength(MAX_QUERY_TERMS);
    expect(show(parseQuery(`x${' '.repeat(MAX_QUERY_LENGTH)}y`, 'all'))).toBe('<x>');
    expect(show(parseQuery(`${'-('.repeat(400)}x`, 'all'))).toBe(`${'!'.repeat(MAX_QUERY_DEPTH)}<x>`);
  });

  it('gives any text a tree in which every leaf has something to look for', async () => {
    const property = fc.property(typedQueries, matchModes, (text, match) => {
      for (const leaf of leaves(parseQuery(text, match))) {
        expect(leaf.kind === 'words' ? termsOf(leaf.text) : leaf.host).not.toHaveLength(0);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 3000 });
  });
});
