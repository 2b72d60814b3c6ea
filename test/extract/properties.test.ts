import { load } from 'cheerio/slim';
import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { read, tryRead } from './pages.ts';

const SETTINGS = { seed: 20_260_101, numRuns: 1000 };
const tags = (names: string) => names.split(' ').flatMap((name) => [`<${name}>`, `</${name}>`]);
const soup = (pieces: string[]) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 60, size: 'max' }).map((chosen) => chosen.join(''));

const INLINE = [
  ...tags('b i s code a'),
  ...['<a href=/x>', '<a href="javascript:x">', '<br>', '<img src=i alt=]>'],
  ...['word', '語', '1.', ' ', ' ', '\n', '&lt;', '&lt;img src=x>', '&amp;', 'lt;', '](x)', '```', '---'],
  ...'*_`~[]()\\|#!>-+=:.',
];
const CONTENT = [
  ...INLINE,
  ...tags('p div pre ul ol li dl dt dd blockquote h2 table tr td th span'),
  ...['<hr>', '<td colspan=2>', '<td rowspan=2>', '<table><tr><th>a<th>b<tr><td>'],
];
const BROKEN = [
  ...CONTENT,
  ...tags('main nav header svg math title script template select noscript head body'),
  ...['<', '</', '<!--', '<![CDATA[', '<?', '"', '&#0;', '&#xD800;', '<a href="', '<img src=', '<base href=', '\0'],
];
const TYPES = fc.constantFrom('text/html', 'application/xhtml+xml', 'text/plain', 'text/markdown', null);

test('no body makes it throw, and what comes out is bounded by what went in', async () => {
  const bodies = fc.oneof(soup(BROKEN), fc.uint8Array({ maxLength: 300 }));
  const contentTypes = fc.oneof(
    TYPES,
    fc.constantFrom('utf-16be', 'gbk', 'iso-2022-jp', 'replacement').map((label) => `text/html; charset=${label}`),
    fc.string(),
  );
  await fc.assert(
    fc.property(bodies, contentTypes, (body, type) => {
      const page = tryRead(body, type);
      expect(page?.text.length ?? 0).toBeLessThanOrEqual(Buffer.byteLength(body));
      expect(page?.markdown.length ?? 0).toBeLessThanOrEqual(40 * Buffer.byteLength(body));
    }),
    SETTINGS,
  );
});

test('Markdown, once rendered, shows the characters of the text and no markup of their making', async () => {
  const renderer = new MarkdownIt({ html: true });
  const bodies = fc.oneof(soup(INLINE), soup(CONTENT));
  const visible = (text: string) => [...text.replace(/\s/g, '')].sort().join('');
  await fc.assert(
    fc.property(bodies, fc.constantFrom('text/html', 'text/plain'), (body, type) => {
      const { text, markdown } = read(body, type);
      expect(visible(load(renderer.render(markdown)).text()), markdown).toBe(visible(text));
    }),
    SETTINGS,
  );
});
