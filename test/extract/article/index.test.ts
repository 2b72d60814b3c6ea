import { expect, test } from 'vitest';
import { readArticle } from '../../../lib/extract/article/index.ts';

const PAGE_URL = 'https://news.example.com/a';
const SUMMARY = '<p>The ferry crossed the bay again on Monday, after a winter in the dock.</p>';
const DECLARED = '<meta property="og:type" content="article">';
const read = (html: string | Buffer, contentType = 'text/html') =>
  readArticle({ url: PAGE_URL, body: Buffer.from(html), contentType, contentLanguage: 'fr' });
const teasers = (summary = '') =>
  [1, 2, 3, 4]
    .map((n) => `<article><h2><a href="/${n}">Council votes on library number ${n}</a></h2>${summary}</article>`)
    .join('');

test.each([
  ['one sentence', `<h1>Ferry returns</h1>${SUMMARY}`],
  ['a few words', `${DECLARED}<article><h1>Ferry returns</h1><p>More soon.</p></article>`],
  ['one sentence above teasers', `<article><h1>Ferry returns</h1>${SUMMARY}</article><div>${teasers()}</div>`],
  [
    'one sentence above long teasers',
    `<article><h1>Ferry returns</h1>${SUMMARY}</article><div>${teasers(SUMMARY)}</div>`,
  ],
  ['one sentence above related stories', `<h1>Ferry returns</h1>${SUMMARY}<h2>Related stories</h2>${teasers()}`],
  ['a report of an error', `<h1>Page not found errors hit the council's site</h1>${SUMMARY}`],
])('a story of %s is an article', (_, html) => {
  expect(read(html).isArticle).toBe(true);
});

test.each([
  ['a section front', `<h1>Sport</h1>${teasers()}`],
  ['a front with summaries', `${DECLARED}<h1>Sport</h1>${teasers(SUMMARY.repeat(8))}`],
  ['a tag page with an introduction', `<h1>Ferries</h1>${SUMMARY}${teasers(SUMMARY)}`],
  ['a soft 404', `${DECLARED}<title>Page not found | News</title><h1>Page not found</h1><p>Try the front page.</p>`],
  ['an error page', '<h1>Service unavailable</h1><p>Please try again later.</p>'],
  ['an empty page', ''],
])('%s is no article', (_, html) => {
  expect(read(html).isArticle).toBe(false);
});

test('a shell and a PDF are no articles', () => {
  expect(read('<title>News</title><div id="root"></div><script src="a.js"></script>')).toMatchObject({
    isShell: true,
    isArticle: false,
  });
  expect(read('%PDF-1.7 text', 'application/pdf')).toMatchObject({ isArticle: false, article: { body: '' } });
});

test('the encoding, language, canonical address, robots rule and refresh are read', () => {
  const head =
    '<link rel="canonical" href="/b"><meta name="robots" content="noindex"><meta http-equiv="refresh" content="0;url=/c">';
  expect(read(Buffer.from(`${head}<h1>Bac</h1><p>Déjà là.</p>`, 'latin1'), 'text/html; charset=latin1')).toMatchObject({
    article: { url: PAGE_URL, body: 'Déjà là.', language: 'fr' },
    canonical: 'https://news.example.com/b',
    noindex: true,
    refreshTo: 'https://news.example.com/c',
  });
});
