import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_SNIPPET_LENGTH, makeSnippet } from '../../lib/backend/text/snippet.ts';
import { soughtPhrases } from '../../lib/backend/text/sought.ts';
import { parseQuery } from '../../lib/search/query.ts';

function marked(text: string, query: string) {
  const { snippet, highlights } = makeSnippet(text, soughtPhrases(parseQuery(query, 'all')));
  return { snippet, marks: highlights.map((range) => snippet.slice(...range)) };
}

const FILLER = 'lorem ipsum '.repeat(50);

describe('makeSnippet', () => {
  it('shows the passage with the most different words, cut between words', () => {
    const { snippet, marks } = marked(`otter otter otter ${FILLER}Otters\n\n  swimming ${FILLER}`, 'otter swims');
    expect(snippet).toMatch(/^…(lorem|ipsum) .* Otters swimming .* (lorem|ipsum)…$/);
    expect(marks).toEqual(['Otters', 'swimming']);
  });

  it('shows the opening where the text has no match', () => {
    expect(marked('\n One\ttwo. ', 'otter')).toEqual({ snippet: 'One two.', marks: [] });
  });

  it('marks a phrase whole, and neither its stray words, nor excluded words, nor fillers', () => {
    expect(marked('the cold tea, cold water', 'the "cold water" OR -tea').marks).toEqual(['cold water']);
  });

  it('marks words as the page spells them', () => {
    const { marks } = marked('😀 Cafe\u0301 ﬁne 𠮷野家の図書館へ', 'café fine 𠮷 図書館');
    expect(marks).toEqual(['Cafe\u0301', 'ﬁne', '𠮷', '図書館']);
  });

  it('finds the word in any surroundings, within its length and with no character cut in half', async () => {
    const noise = fc.string({
      unit: fc.constantFrom('😀', '𠮷', '猫', 'é', ' ', '\n', '\u00a0'),
      maxLength: 400,
      size: 'max',
    });
    const property = fc.property(noise, noise, (before, after) => {
      const { snippet, marks } = marked(`${before}.Otters.${after}`, 'otter');
      expect(marks).toEqual(['Otters']);
      expect(snippet.isWellFormed()).toBe(true);
      expect(snippet.length).toBeLessThanOrEqual(MAX_SNIPPET_LENGTH + 2);
    });
    await fc.assert(property, { seed: 3, numRuns: 500 });
  });
});
