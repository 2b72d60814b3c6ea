import * as fc from 'fast-check';

const SYNTAX = [' ', ' ', ' ', ' OR ', ' AND ', ' -', '-', '(', '(', ')', '"', 'title:', 'site:'];
const ENGINE_SYNTAX = ['*', '^', '{', '}', '\\', "'", '~', '+', ':', 'NEAR', 'NOT', '§', '¶', '\0', '\ud800'];
const WORDS = ['otter', 'cold', 'water', 'cafe', 'badger', '図書館', 'c++', 'example.com'];

/** Text dense in this language's syntax and in that of both engines. */
export const typedQueries = fc
  .array(
    fc.oneof(
      { weight: 5, arbitrary: fc.constantFrom(...SYNTAX) },
      { weight: 4, arbitrary: fc.constantFrom(...WORDS.map((word) => `${word} `)) },
      fc.constantFrom(...ENGINE_SYNTAX),
      fc.string({ unit: 'binary', maxLength: 2 }),
    ),
    { minLength: 1, maxLength: 24, size: 'max' },
  )
  .map((pieces) => pieces.join(''));

export const matchModes = fc.constantFrom('all' as const, 'any' as const);
