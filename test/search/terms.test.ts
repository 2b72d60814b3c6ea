import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { GAP, termsOf, tokensOf } from '../../lib/backend/text/terms.ts';

const PIECES = ['c', 's', '1', '+', '#', "'", '’', '_', ' ', '\n', '\u00ad', '\u0301', '猫', 'ﾞ', '"'];
const texts = fc.string({ unit: fc.oneof(fc.constantFrom(...PIECES), fc.string({ unit: 'binary', maxLength: 1 })) });

describe('terms', () => {
  it.each([
    ['Łódź İstanbul Encyclopædia', 'lodz istanbul encyclopaedia'],
    ['ΟΔΌΣ', 'οδοσ'],
    ['hyphen\u00adation', 'hyphenation'],
    ['도서관'.normalize('NFD'), '도서관'],
    ['indexing the user’s queries', 'index the users query'],
  ])('are the same for %s and %s', (one, other) => {
    expect(termsOf(one)).toEqual(termsOf(other));
  });

  it('are the same for indexing and for highlighting, and hold nothing at which an engine would split', async () => {
    const property = fc.property(texts, (text) => {
      const placed = tokensOf(text).map(({ term }) => term);
      expect(termsOf(text)).toEqual(placed.filter((term) => term !== GAP));
      expect(termsOf(text).join('')).toMatch(/^[\p{L}\p{N}\p{M}+#]*$/u);
    });
    await fc.assert(property, { seed: 5, numRuns: 5000 });
  });
});
