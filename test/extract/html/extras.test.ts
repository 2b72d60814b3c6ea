import { expect, test } from 'vitest';
import { read } from '../pages.ts';

const paragraphs = (count: number) =>
  Array.from(
    { length: count },
    (_, i) =>
      `<p>On day ${i} the ferry crossed the bay again, after a long winter in the dock and a new coat of paint.</p>`,
  ).join('');
const BODY = `<div class="a">${paragraphs(15)}</div>`;
const TITLE = '<h1>Ferry</h1>';
const { text: TEXT } = read(TITLE + BODY);
const LINKS = '<a href=/a>Harbours</a> <a href=/b>Boats</a> <a href=/k>Kept</a>';
const OFFER = '<div class="b"><h2>Lesen Sie weiter</h2><p>Ein Angebot für Sie.</p><a href=/abo>Los</a></div>';

test.each([
  ['an offer after the body', TITLE + BODY + OFFER],
  ['an offer beside a column', `<div><div class="c">${TITLE}${BODY}</div>${OFFER}</div>`],
  ['a row of links', `${TITLE}<div>${LINKS}</div>${BODY}`],
  [
    'short labels',
    `${TITLE}<div><div><a href=/ann>Ann</a></div><div>Posts: 12</div><div>Joined 2019</div></div>${BODY}`,
  ],
  [
    'filters',
    `${TITLE}<form><label><input type=checkbox>Red</label><label><input type=checkbox>Blue</label></form>${BODY}`,
  ],
  ["a writer's profile", `${TITLE}<div class="author-bio">Ann writes about boats.</div>${BODY}`],
  ['a layout for small screens', `${TITLE}<div class="md:hidden">Ferry, in short</div>${BODY}`],
])('%s is left out', (_, html) => {
  expect(read(html).text).toBe(TEXT);
});

test.each([
  ['plain text after the body', '<div class="b">Kept: closed on Monday.</div>'],
  ['a next part built like the body', '<div class="a"><p>Kept, as <a href=/a>Ann</a> said.</p></div>'],
  ['a section that can be linked to', `<div><h2 id="also">See also</h2><div>${LINKS}</div></div>`],
  ['a code sample', '<div class="b"><pre>Kept</pre><button>Copy</button></div>'],
  ['the first price', '<div class="b"><div>Kept</div><div>€12</div><button>Buy</button></div>'],
  ["a manual's links", `<pre>a</pre><pre>b</pre><p>${'Words. '.repeat(20)}</p><div>${LINKS}</div>`],
])('%s stays', (_, html) => {
  expect(read(TITLE + BODY + html).text).toContain('Kept');
});

test('a repeated box is kept once, but each time in a manual', () => {
  const slide = '<div><b>Ann</b><p>The best ferry that I have taken in all my years on this coast.</p></div>';
  const count = (html: string) => read(html).text.match(/best ferry/g)?.length;
  expect(count(TITLE + slide + slide + BODY)).toBe(1);
  expect(count(`${TITLE}<pre>a</pre>${slide}<pre>b</pre>${slide}${BODY}`)).toBe(2);
});

const NAMES = ['Fares', 'Times', 'Häfen'];
const SECTIONS = NAMES.map((name) => `<h2 id="${name}">${name}</h2>${paragraphs(1)}`).join('');
const listTo = (page: string, prefix = '') =>
  `<ul>${NAMES.map((name) => `<li><a href="${page}#${prefix}${encodeURI(name)}">Go to ${name}</a>`).join('')}</ul>`;

test.each(['', 'page.html'])("a page's own table of contents goes, with links to '%s#'", (page) => {
  expect(read(`${TITLE}<div><b>Inhalt</b>${listTo(page)}</div>${SECTIONS}`).text).toBe(read(TITLE + SECTIONS).text);
});

test.each([
  ['to other pages', listTo('other.html', 'x')],
  ['that ends a sentence', `<p>We publish:</p>${listTo('')}`],
])('a list of links %s is no table of contents', (_, html) => {
  expect(read(TITLE + html + SECTIONS).text).toContain('Go to Fares');
});

test.each([
  '<div class="section" id="pagination"><span id="a"></span><h2>Paging results</h2><p>Kept</p></div>',
  '<div id="footer"><h2>The footer<a href="#footer">¶</a></h2><p>Kept</p></div><h2>Next</h2>',
  '<div id="cookies"><h2>Cookies</h2><p>Kept</p><button>Copy</button></div>',
  '<button aria-expanded="false"><span>GET</span><div><a href="#/a">/boats</a><div>Kept</div></div></button>',
  '<button aria-expanded="false">Kept?</button>',
  '<button>Kept: sold out</button>',
  '<button name="add" disabled>Kept</button>',
  `<button aria-expanded="false">More</button><div hidden>Kept${paragraphs(1)}</div>`,
  '<p><span aria-hidden="true">Kept €9</span><span class="sr-only">Now nine euros</span></p>',
  '<p><del aria-hidden="true">€12</del> <ins aria-hidden="true">Kept €9</ins></p>',
])('%s is not dropped for its markup', (html) => {
  expect(read(`<main>${TITLE}${paragraphs(3)}${html}</main>`).text).toContain('Kept');
});

test("a manual page's NAME stays in its header", () => {
  const header = '<div id="header"><h1>ls(1)</h1><h2>NAME</h2><p>ls - list the contents of a folder</p></div>';
  expect(read(header + BODY).text).toMatch(/^ls\(1\)\nNAME\nls - list/);
});

test.each([
  ['in noscript', `<div>Loading</div><noscript>${BODY}</noscript>`],
  ['streamed after main', `<main>${TITLE}</main><div hidden id="S:1">${BODY}</div>`],
])('a body that comes %s is read', (_, html) => {
  expect(read(html).text).toContain('On day 14');
});

const ANSWER = 'Dogs travel free on the upper deck, as long as they are kept on a lead.';

test.each([
  ['a question', `<div>May dogs come?</div><div style="visibility:hidden">${ANSWER}</div>`],
  ['the button that controls it', `<button aria-controls=dogs>Dogs</button><div hidden id=dogs>${ANSWER}</div>`],
  [
    'a switch, in a wrapper',
    `<h3><button aria-expanded=false>Dogs</button></h3><div><div hidden>${ANSWER}</div></div>`,
  ],
])('an answer that is folded under %s is kept', (_, html) => {
  expect(read(`${TITLE}${paragraphs(3)}<div>${html}</div>`).text).toContain(ANSWER);
});

test.each([
  '<aside class="message-signature">My boat is a blue one.</aside>',
  '<dl class="postprofile"><dt>Ann</dt><dd>My boat is a blue one.</dd></dl>',
])("a poster's %s is left out", (html) => {
  expect(read(`<article>${TITLE}${paragraphs(3)}${html}</article>`).text).not.toContain('My boat');
});

test("a tracker's frame that is never closed does not swallow the page", () => {
  expect(read(`<noscript><iframe src="/count" /></noscript>${TITLE}${BODY}`).text).toBe(TEXT);
});

test('a closing paragraph far below a rule is no small print', () => {
  const last = 'Both libraries are maintained by the ferry company.';
  expect(read(`${TITLE}${paragraphs(1)}<hr>${paragraphs(3)}<p>${last}</p>`).text).toContain(last);
});

test("the site's notice above the title goes, but not in a manual or where it is much of the page", () => {
  const notice =
    '<div><p>Members are reminded to read the rules before they post, and to be kind to each other. <a href=/r>Rules</a></p></div>';
  expect(read(notice + TITLE + BODY).text).toBe(TEXT);
  expect(read(`${notice}${TITLE}${BODY}<pre>a</pre><pre>b</pre>`).text).toContain('Members');
  expect(read(notice + TITLE + paragraphs(1)).text).toContain('Members');
});

test.each([
  ["a poster's signature", '<div id="sig4711" class="signature">Sail on.</div>'],
  ["a carousel's clone", '<div class="slide"></div><div class="slide slick-cloned" aria-hidden="true">Again</div>'],
  ['a drawer that slides in', '<div class="drawer drawer--slide" aria-hidden="true">Your cart is empty.</div>'],
])('%s is left out', (_, html) => {
  expect(read(TITLE + html + BODY).text).toBe(TEXT);
});

test.each([
  ['a slide that waits its turn', '<div class="slide">One</div><div class="slide" aria-hidden="true">Kept</div>'],
  ['a signature in a manual', '<div class="signature">Kept(a, b)</div>'],
  ['a long description in a link', `<ul class="nav-cards"><li><a href=/a>Kept. ${'It says much. '.repeat(9)}</a></ul>`],
  ['a question in a heading', '<h3> <button class="body-copy" aria-expanded="false">Copy Kept?</button> </h3>'],
])('%s stays', (_, html) => {
  expect(read(TITLE + html + BODY).text).toContain('Kept');
});

test('the same words under another heading are another fact', () => {
  const dish = (name: string) =>
    `<div><h3>${name}</h3><div>Contains peanuts, sesame, soy, shellfish, celery and traces of mustard.</div></div>`;
  expect(read(TITLE + dish('Satay') + dish('Laksa') + BODY).text.match(/peanuts/g)).toHaveLength(2);
});

test('a short reply to a long post stays, though it is shaded differently', () => {
  const reply =
    '<div class="post bg2"><a href=/bob>Bob</a><p>Set the flag to false, and start the whole engine again. It has worked for me ever since.</p></div>';
  expect(read(`${TITLE}<div class="post bg1">${paragraphs(15)}</div>${reply}`).text).toContain('Set the flag');
});

test("a shop's tiles stay, though each has colours to choose from", () => {
  const tile = (name: string) =>
    `<div><img src=/${name}.jpg><a href=/${name}>${name}</a><p>€12</p><input type=radio><input type=radio></div>`;
  const { text } = read(`${TITLE}<div>${['Oar', 'Rope', 'Buoy'].map(tile).join('')}</div>`);
  expect(text.split('\n').filter((line) => /Oar|Rope|Buoy/.test(line))).toHaveLength(3);
});

test('a listing stays, though its class calls it related', () => {
  const items = ['Oar', 'Rope', 'Buoy'].map((name) => `<a href=/${name}><h3>${name}</h3></a>`).join('');
  const menu = `<nav>${LINKS.repeat(9)}</nav>`;
  expect(read(`${menu}${TITLE}<p>For boats.</p><div class="related-product">${items}</div>`).text).toContain('Buoy');
});

test('a chapter after `main` stays, and a notice does not', () => {
  const main = `<main>${TITLE}${paragraphs(3)}</main>`;
  expect(read(`${main}<div><h2>How to choose</h2>${paragraphs(15)}</div>`).text).toContain('How to choose');
  expect(read(`${main}<div><h2>How to choose</h2>${paragraphs(2)}</div>`).text).not.toContain('How to choose');
});

test('the replies to a long post stay where the page calls itself a discussion', () => {
  const replies = `<div class="comments-list"><article><div class="comment-container">
    ${paragraphs(20).replaceAll('ferry', 'reply')}</div></article></div>`;
  const page = `<main>${TITLE}${paragraphs(15)}${replies}</main>`;
  const declared = '<script type="application/ld+json">{"@type":"DiscussionForumPosting"}</script>';
  expect(read(declared + page).text).toContain('the reply crossed');
  expect(read(page).text).not.toContain('the reply crossed');
});

test.each([
  ['the next story', `<article><h1>Next</h1>${paragraphs(15)}</article>`],
  ['a sidebar in a wrapper', `<div><div class="sidebar"><h2>Next</h2>${paragraphs(15)}</div></div>`],
  ['comments in a wrapper', `<div><div class="comments-area"><h2>Next</h2>${paragraphs(15)}</div></div>`],
])('%s after `main` is no chapter', (_, html) => {
  expect(read(`<main>${TITLE}${paragraphs(16)}</main>${html}`).text).not.toContain('Next');
});

test('the larger part of a listing stays, though `main` holds only its first story', () => {
  const card = (n: number) =>
    `<article><h3><a href=/${n}>Ferry news ${n}</a></h3>${paragraphs(1)}<footer>May</footer></article>`;
  const feed = `<div>${[1, 2, 3, 4, 5, 6, 7, 8].map(card).join('')}</div>`;
  expect(read(`<main>${TITLE}${paragraphs(3)}</main>${feed}`).text).toContain('Ferry news 8');
});

test("buyers' reviews go, however far below the title the price stands", () => {
  const reviews = (id: string) => `<section id="${id}"><p>Five stars</p><p>Lovely</p><p>Would sail again</p></section>`;
  const page = `${TITLE}${paragraphs(7)}<p>€12</p>`;
  expect(read(page + reviews('customer-reviews')).text).not.toContain('Lovely');
  expect(read(page + reviews('reviews')).text).toContain('Lovely');
});
