import { describe, expect, test } from 'vitest';
import { MAX_ELEMENTS } from '../../lib/extract/html/open-elements.ts';
import { selectorError } from '../../lib/extract/selector-check.ts';
import { readDocument } from './pages.ts';

test('a body of no readable type is refused', async () => {
  expect(await readDocument('GIF89a')).toMatchObject({ refused: 'content_type' });
});

test('a page with too many elements is refused by name', async () => {
  expect(await readDocument('<br>'.repeat(MAX_ELEMENTS + 1))).toEqual({
    refused: 'too_large',
    message: expect.stringContaining('elements'),
  });
});

const GERMAN = '<p>Die Katze sitzt auf der Matte und schaut aus dem Fenster in den Garten.';

test.each([
  [`<html lang=fr>${GERMAN}`, 'es', 'fr'],
  [GERMAN, 'es-MX, en', 'es-mx'],
  [GERMAN, null, 'de'],
  ['<p>これは日本語の文章です。猫が窓の外を見ています。', null, 'ja'],
  ['<p>Die Katze', null, null],
])('%j with the header %j is in %j', async (html, contentLanguage, language) => {
  expect(await readDocument(html, { contentLanguage })).toMatchObject({ language });
});

describe('selectors', () => {
  const html = `<nav><a href=/menu>Menu</a></nav><main><p>Main</p><p class=promo><a href=/buy>Buy</a></p></main>
    <aside class=x>One<div class=x>Two</div><p class=promo>Buy</p><p hidden>No</p><script>no</script></aside>`;

  test.each([
    ['.x', [], 'One\nTwo\nBuy'],
    ['.x, main', ['.promo'], 'Main\nOne\nTwo'],
    ['[hidden]', [], 'No'],
    ['.absent', [], 'Main\nBuy'],
    [null, ['p:has(a)'], 'Main'],
    ['div.x', ['aside'], 'Main\nBuy'],
  ])('%j without %j gives %j, and every link', async (contentSelector, ignoreSelectors, text) => {
    expect(await readDocument(html, { contentSelector, ignoreSelectors })).toMatchObject({
      text,
      links: ['https://example.com/menu', 'https://example.com/buy'],
    });
  });

  test.each(['main > .a, #b', 'a[href$=".pdf" i]', 'li:not(:first-child)', '.md\\:flex'])(
    '%j is accepted',
    (selector) => {
      expect(selectorError(selector)).toBeUndefined();
    },
  );

  test.each([
    ' ',
    'div[',
    'div >',
    'p::before',
    'p:nope',
    'p:first :nope',
    '//div[@id="a"]',
    '<div>',
    'a'.repeat(1001),
  ])('%j is refused', (selector) => {
    expect(selectorError(selector)).toMatch(/^is /);
  });
});
