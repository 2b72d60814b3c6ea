import * as fc from 'fast-check';
import { Tokenizer } from 'htmlparser2';
import { expect, test } from 'vitest';
import { printable } from '../../../lib/extract/common/strings.ts';
import { tokenize } from '../../../lib/extract/html/tokenize.ts';

function recorder(isForeign) {
  const tokens = [];
  return {
    tokens,
    text(text) {
      if (typeof tokens.at(-1) === 'string') tokens.push(tokens.pop() + text);
      else if (text) tokens.push(text);
    },
    startTag: (name, attributes, endsInSlash) => tokens.push({ name, attributes, endsInSlash }),
    endTag: (name) => tokens.push({ end: name }),
    isInForeignContent: () => isForeign,
  };
}

function ours(html, isXhtml = false, isForeign = false) {
  const sink = recorder(isForeign);
  tokenize(html, isXhtml, sink);
  return sink.tokens;
}

function theirs(html, isXhtml, isForeign) {
  const sink = recorder(isForeign);
  const character = (code) => printable(String.fromCodePoint(code));
  const nameAt = (start, end) => html.slice(start, end).toLowerCase();
  let [tag, attributes, attribute, value] = ['', {}, '', ''];
  const tokenizer = new Tokenizer(
    { recognizeSelfClosing: isXhtml },
    {
      ontext: (start, end) => start >= 0 && sink.text(html.slice(start, end)),
      ontextentity: (code) => sink.text(character(code)),
      oncdata: (start, end, closer) => sink.text(html.slice(start, end - closer)),
      onopentagname: (start, end) => ([tag, attributes] = [nameAt(start, end), {}]),
      onattribname: (start, end) => ([attribute, value] = [nameAt(start, end), '']),
      onattribdata: (start, end) => (value += html.slice(start, end)),
      onattribentity: (code) => (value += character(code)),
      onattribend: () => (attributes[attribute] ??= value),
      onopentagend: () => sink.startTag(tag, attributes, false),
      onselfclosingtag: () => sink.startTag(tag, attributes, true),
      onclosetag: (start, end) => sink.endTag(nameAt(start, end)),
      isInForeignContext: () => isForeign,
      oncomment() {},
      ondeclaration() {},
      onprocessinginstruction() {},
      onend() {},
    },
  );
  tokenizer.write(html);
  tokenizer.end();
  return sink.tokens;
}

const PIECES = [
  ...'< > </ /> / = " \' - -- ! ? <!-- --> --!> <! <? <![CDATA[ ]]> ] <!doctype a B é 字 1 # ;'.split(' '),
  ...'<a <p> </p> <DIV </A href= id="x" & &amp; &amp &lt &notit; &#13; &#x1F600; &#7; &shy; &nbsp;'.split(' '),
  ...['script', 'style', 'TITLE', 'textarea', 'iframe', 'xmp', 'noembed', 'noframes', 'plaintext'].flatMap((name) => [
    `<${name}`,
    `</${name}`,
  ]),
  ' ',
  ' ',
  '\n',
  '>',
  '>',
];

test('gives the tokens that htmlparser2 gives, for any jumble of markup', async () => {
  const jumble = fc.array(fc.constantFrom(...PIECES), { maxLength: 24, size: 'max' });
  await fc.assert(
    fc.property(jumble, fc.boolean(), fc.boolean(), (pieces, isXhtml, isForeign) => {
      const html = `${pieces.join('')}.>`;
      // In a title or a text area, htmlparser2 misses an entity that follows the start of an end tag.
      fc.pre(!/<(?:title|textarea).*<[/a-z]*&/is.test(html));
      // It also takes CDATA in HTML for what it is in XML.
      fc.pre(isXhtml || isForeign || !html.includes('<![CDATA['));
      expect(ours(html, isXhtml, isForeign)).toEqual(theirs(html, isXhtml, isForeign));
    }),
    { numRuns: Number(process.env.RUNS ?? 5_000), seed: 1 },
  );
});

test.each(['<a', '<a href', '<a href="x', '<a href=x', '</a', '<!', '<!-- x', '<![CDATA[x', '<?x'])(
  'drops %j where the source ends in it',
  (rest) => expect(ours(`text${rest}`)).toEqual(['text']),
);

test.each(['<', '</', '< a', '&am'])('keeps %j as text where the source ends in it', (rest) => {
  expect(ours(`text${rest}`)).toEqual([`text${rest}`]);
});

test('tells apart more names than it keeps', () => {
  const names = Array.from({ length: 5_000 }, (_, i) => `x${i}`);
  const html = names.map((name) => `</${name}></${name.toUpperCase()}>`).join('');
  expect(ours(html)).toEqual(names.flatMap((end) => [{ end }, { end }]));
});

test('keeps the first 1,000 attributes of a tag, and still finds where it ends', () => {
  const names = Array.from({ length: 1_200 }, (_, index) => `a${index}`);
  expect(ours(`<p ${names.join(' ')} last="x > y">text<b id=next>`)).toEqual([
    { name: 'p', attributes: Object.fromEntries(names.slice(0, 1_000).map((name) => [name, ''])), endsInSlash: false },
    'text',
    { name: 'b', attributes: { id: 'next' }, endsInSlash: false },
  ]);
});
