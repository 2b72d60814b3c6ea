/** Ordinary sites that break crawlers. Each case gives routes, and what is to become of every page but `/`. */
import { brotliCompressSync, gzipSync, zstdCompressSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { describeOnBothBackends } from '../support/product.ts';
import { html } from '../support/site.ts';
import { linking, plain, redirect } from './sites.ts';

const OK = 'fetched';
const ROBOTS = 'skipped robots';
const MOVED = 'redirected';
const HOME = linking('/a');

const served = (headers, body = HOME) => ({ headers, body });
const raw = (text) => (_, response) => void response.socket.end(text, 'latin1');
const ruled = (rules, outcomes) => [
  { '/robots.txt': typeof rules === 'string' ? plain(rules) : rules, '/': linking(...Object.keys(outcomes)) },
  outcomes,
];
/** The home page's one link is found only if the answer was read. */
const readable = (home) => [{ '/': home }, { '/a': OK }];
const linked = (markup, ...paths) => [{ '/': markup }, Object.fromEntries(paths.map((path) => [path, OK]))];
const answering = (answer, outcome, more = {}) => [
  { '/': HOME, '/a': answer },
  { '/a': outcome, ...more },
];

const ROBOTS_CASES = {
  'CR line ends and comments': ruled('User-agent: * # all\rDisallow: /x # no\r', { '/x': ROBOTS, '/y': OK }),
  'a longer Allow after a Disallow': ruled('User-agent: *\nDisallow: /d\nAllow: /d/p$', {
    '/d/p': OK,
    '/d/p2': ROBOTS,
  }),
  'two groups for us, and one for all': ruled(
    'User-agent: *\nDisallow: /\nUser-agent: x\n\nUser-agent: GOSSAMER/1\nDisallow: /x\nUser-agent: gossamer\nDisallow: /y',
    { '/x': ROBOTS, '/y': ROBOTS, '/X': OK },
  ),
  'escapes spelt otherwise than in links': ruled('User-agent: *\nDisallow: /é\nDisallow: /%7ej\nDisallow: /a%2fb', {
    '/%C3%A9': ROBOTS,
    '/~j': ROBOTS,
    '/a/b': OK,
  }),
  'UTF-16, served as HTML': ruled(served({}, Buffer.from('\ufeffUser-agent: *\nDisallow: /x', 'utf16le')), {
    '/x': ROBOTS,
  }),
  'a rule just inside 500 KiB, and more after it': ruled(
    `User-agent: *\n${'# padding\n'.repeat(51_000)}Disallow: /x\n${'# padding\n'.repeat(99_000)}`,
    { '/x': ROBOTS },
  ),
  'five redirects': [
    {
      ...Object.fromEntries(['/robots.txt', '/1', '/2', '/3', '/4'].map((path, at) => [path, redirect(`/${at + 1}`)])),
      '/5': plain('User-agent: *\nDisallow: /a'),
      '/': HOME,
    },
    { '/a': ROBOTS },
  ],
  'a rule against the middle of a redirect chain': [
    { '/robots.txt': plain('User-agent: *\nDisallow: /x'), '/': HOME, '/a': redirect('/x'), '/x': redirect('/y') },
    { '/a': MOVED, '/x': ROBOTS },
  ],
  'X-Robots-Tag, for us and for another': answering(
    served({ 'x-robots-tag': ['otherbot: nofollow', 'gossamer: noindex'] }, linking('/b')),
    'fetched noindex',
    { '/b': OK },
  ),
  'nofollow in a header': answering(served({ 'x-robots-tag': 'NoFollow' }, linking('/b', '/c')), OK),
};

const HTTP_CASES = {
  'bare line feeds and a header with no colon': readable(raw(`HTTP/1.0 200\nbad line\nX Y: z\n\n${HOME}`)),
  'early hints': readable(raw(`HTTP/1.1 103 Early Hints\r\nLink: </s>\r\n\r\nHTTP/1.1 200 OK\r\n\r\n${HOME}`)),
  'both a length and chunks': readable(
    raw(
      `HTTP/1.1 200 OK\r\nContent-Length: 3\r\nTransfer-Encoding: chunked\r\n\r\n${HOME.length.toString(16)};x\r\n${HOME}\r\n0\r\n\r\n`,
    ),
  ),
  'HTML as a download': readable(served({ 'content-type': 'application/octet-stream' })),
  'an unknown charset': readable(served({ 'content-type': 'TEXT/HTML;;charset="utf8mb4"' })),
  'gzip that is not': readable(served({ 'content-encoding': 'gzip' })),
  'gzip that is not declared': readable(served({}, gzipSync(HOME))),
  'gzip twice, declared once': readable(served({ 'content-encoding': 'gzip' }, gzipSync(gzipSync(HOME)))),
  'gzip with no trailer': readable(served({ 'content-encoding': 'gzip' }, gzipSync(HOME).subarray(0, -8))),
  'stacked codings': readable(served({ 'content-encoding': 'zstd, BR' }, brotliCompressSync(zstdCompressSync(HOME)))),
  'a Location on a 200': readable(served({ location: '/b' })),
  'a refresh of itself, minutes later': readable(`<meta http-equiv="refresh" content="300; url=/">${HOME}`),
  'a Refresh header': answering(served({ refresh: '0;url=/b' }, ''), MOVED, { '/b': OK }),
  'a refresh for browsers without scripts': answering(
    html('A', '<noscript><meta http-equiv="refresh" content="0;url=/b"></noscript><p>The whole article.</p>'),
    OK,
  ),
  'a Location with a space and a fragment': answering(redirect('b c#d', 308), MOVED, { '/b%20c': OK }),
  'a Location in Latin-1': answering(raw('HTTP/1.1 301 x\r\nLocation: /\xe9\r\n\r\n'), MOVED, { '/%E9': OK }),
  'a redirect with a broken body': answering(
    raw('HTTP/1.1 302 x\r\nLocation: /b\r\nContent-Encoding: gzip\r\nContent-Length: 99\r\n\r\nx'),
    MOVED,
    { '/b': OK },
  ),
  'a redirect with no Location': answering({ status: 302 }, 'failed http_302'),
  'a redirect to an app': answering(redirect('app://open'), MOVED),
  'links on an error page': answering({ status: 404, body: linking('/b') }, 'failed http_404'),
  'an image served as HTML': answering(
    { body: Buffer.from('89504e470d0a1a0a0000000d', 'hex') },
    'skipped content_type',
  ),
};

const URL_CASES = {
  frames: linked('<frameset><frame src="/a"><frame src="/b"></frameset>', '/a', '/b'),
  'an iframe, an image map and a next link': linked(
    '<link rel="next" href="/a"><link rel="stylesheet" href="/s"><iframe src="/b"></iframe><map><area href="/c"></map>',
    '/a',
    '/b',
    '/c',
  ),
  'bad links among good ones': linked(
    linking('http://[', 'http://', '//', 'http://a:b', 'javascript:x', 'tel:1', '/a'),
    '/a',
  ),
  'white space and backslashes': linked(linking(' \n/a\n/b\t ', '\\c\\d', '/../../e'), '/a/b', '/c/d', '/e'),
  'a base after the link, and a second base': linked(
    '<A HREF=a>a</A><base target=x><base href="/d/"><base href="/e/">',
    '/d/a',
  ),
  'links in comments and scripts': linked(`<!-- <a href="/x"> --><script>"<a href='/y'>"</script>${HOME}`, '/a'),
  'parameters named like entities': linked(linking('/a?x=1&copy=2&reg=3&amp;y'), '/a?x=1&copy=2&reg=3&y'),
  'queries that differ in order and spelling': linked(
    linking('/a?b=1&a=%2f+|', '/a?a=%2f+|&b=1&utm_source=x'),
    '/a?b=1&a=%2f+|',
    '/a?a=%2f+|&b=1',
  ),
  'paths that differ by a slash or by case': linked(linking('/a', '/a/', '/A', '/a//b'), '/a', '/a/', '/A', '/a//b'),
  'a query in the encoding of its page': linked(
    served({ 'content-type': 'text/html; charset=windows-1252' }, Buffer.from(linking('/\xe9?q=\xe9'), 'latin1')),
    '/%C3%A9?q=%E9',
  ),
};

for (const [kind, cases] of Object.entries({ 'robots.txt': ROBOTS_CASES, HTTP: HTTP_CASES, URLs: URL_CASES })) {
  describeOnBothBackends(kind, (product) => {
    it.each(Object.keys(cases))('copes with %s', async (name) => {
      const [routes, outcomes] = cases[name];
      const site = await product.site({
        '/robots.txt': { status: 404 },
        '*': ({ path }) => html(path, Buffer.from(path).toString('hex')),
        ...routes,
      });
      expect((await product.crawl(site.url)).outcomes(site)).toEqual({ '/': OK, ...outcomes });
      expect(Object.keys(outcomes).filter((path) => site.hits(path) !== (outcomes[path] === ROBOTS ? 0 : 1))).toEqual(
        [],
      );
    });
  });
}
