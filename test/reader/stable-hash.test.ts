import { expect, test } from 'vitest';
import { diffPages } from '../../lib/extract/stable/diff.ts';
import { isSameVersion, stableHashOf } from '../../lib/reader/stable-hash.ts';
import { read } from '../extract/pages.ts';

const pageOf = (html: string) => read(`<title>Mill</title><main><p>It grinds.</p>${html}</main>`);
const link = (href: string) => `<p><a href="${href}">Get it</a></p>`;
const table = (row: string) => `<table><tr><th>Item<th>In<th>Out<tr>${row}</table>`;

function verdict(before: string, after: string) {
  const [old, fresh] = [stableHashOf(pageOf(before)), stableHashOf(pageOf(after))];
  if (old === fresh) return 'same';
  return isSameVersion(old, fresh) ? 'stored again' : 'version';
}

test.each([
  [link('/mill-1.0.tgz'), link('/mill-2.0.tgz')],
  [link('/mill-3f2a1b9c.tgz'), link('/mill-77aa01bc.tgz')],
  [link('/mill.zip?v=1.0'), link('/mill.zip?v=2.0')],
  [link('/watch?v=dQw4w9'), link('/watch?v=xT5b77')],
  [link('/topic.php?t=41'), link('/topic.php?t=42')],
  [link('/get?file=a&sig=1'), link('/get?file=b&sig=2')],
  [link('/guide#old'), link('/guide#new')],
  [link('mailto:ann@example.com'), link('mailto:bob@example.com')],
  ['<img src=/plan-a.png>', '<img src=/plan-b.png>'],
  ['<pre>a:\n  b: 1</pre>', '<pre>a:\nb: 1</pre>'],
  ['<pre>all:\n\tcc</pre>', '<pre>all:\n cc</pre>'],
  ['<ul><li><pre>rm a\nb</pre></ul>', '<ul><li><pre>rm a b</pre></ul>'],
  ['<p>Free delivery', '<p><s>Free delivery</s>'],
  [table('<td>Oil<td>40<td>'), table('<td>Oil<td><td>40')],
  ['<button>Add to cart</button>', '<button disabled>Add to cart</button>'],
  ['<button>Book a seat</button>', '<button>Join the waitlist</button>'],
  ['<input type=submit value=Register>', '<input type=submit value="Registration closed" disabled>'],
  ['<ul><li><input type=checkbox disabled> Audit</ul>', '<ul><li><input type=checkbox disabled checked> Audit</ul>'],
])('%j to %j makes a version, and its diff shows it', (before, after) => {
  expect(verdict(before, after)).toBe('version');
  expect(diffPages(pageOf(before), pageOf(after), { from: '1', to: '2' })).toMatch(/^\+(?!\+\+).*\w/m);
});

test.each([
  '/a.pdf?X-Amz-Date=2026010%T000000Z&X-Amz-Expires=60&X-Amz-Signature=ab%',
  '/a.mp4?Expires=170000000%&Signature=x%&Key-Pair-Id=K%',
  '/a?sv=2024&se=2026-01-0%&sp=r&sig=x%',
  '/get?file=a&token=x%',
  '/a.pdf?v=3f2a1b%',
  '/a.png?170000000%',
  '/a.png?ver=6.%',
  '/list?_=170000000%000',
  '/cart?add=7&_wpnonce=ab%',
  '/a;jsessionid=%?utm_source=%',
  '/image/s--abcdefg%--/a.jpg',
  '/cdn-cgi/l/email-protection#a%',
  '/guide#idm4%',
])('a link to %s is the same whatever the %%', (href) => {
  expect(verdict(link(href.replaceAll('%', '1')), link(href.replaceAll('%', '2')))).toBe('same');
});

test.each([
  ['<h2>Use</h2>', '<h3>Use</h3>'],
  ['<h2 id=a>Use</h2>', '<h2 id=b>Use</h2>'],
  ['<p><b>Mind</b> it', '<p>Mind <b>it</b>'],
  ['<ul><li>Oil</ul>', '<ol><li>Oil</ol>'],
  ['<img src=/plan.3f2a1b9c.png>', '<img src=/plan.77aa01bc.png>'],
])('%j to %j is stored again, with no version', (before, after) => {
  expect(verdict(before, after)).toBe('stored again');
});
