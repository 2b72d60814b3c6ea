import { expect, it } from 'vitest';
import { namesIn } from '../../../../lib/extract/article/metadata/names.ts';
import { H1, jsonLd, meta, PROSE, read } from './read.ts';

it.each([
  ['J. Editor', ['J. Editor']],
  ['By Mia Reporter and Tom Q. Writer', ['Mia Reporter', 'Tom Q. Writer']],
  ['Mia Holt, Science Writer', ['Mia Holt']],
  ['Senior Editor', []],
  ['By Ann Lee, Bo Chen and Cy Diaz', ['Ann Lee', 'Bo Chen', 'Cy Diaz']],
  ['Von Dr. Eva Roth und Jan von Berg, Berlin', ['Eva Roth', 'Jan von Berg']],
  ['Par Léa Petit et Luc Marin le 3 mars 2024', ['Léa Petit', 'Luc Marin']],
  ['Por Ana de la Cruz y Luis Gil', ['Ana de la Cruz', 'Luis Gil']],
  ['Автор: Иван Петров и Анна Орлова', ['Иван Петров', 'Анна Орлова']],
  ['Ann Lee, Senior Editor', ['Ann Lee']],
  ['Ann Lee (ann@gazette.example)', ['Ann Lee']],
  ['Lee, Ann', ['Ann Lee']],
  ['dpa, afp', ['dpa', 'afp']],
  ['Sam Cole, Jr.', ['Sam Cole Jr.']],
  ['Gazette Media, Inc.', ['Gazette Media']],
  ['https://social.example/ann', []],
  ['Posted on', []],
])('finds the names in "%s"', (byline, names) => {
  expect(namesIn(byline)).toEqual(names);
});

it.each([
  ['links', `${H1}<p><a rel="author">Ann Lee</a> and <a rel="author">Bo Chen</a></p>`, ['Ann Lee', 'Bo Chen']],
  ['a byline with a role', `${H1}<p class="byline">By <b>Ann Lee</b><i>Coast desk</i></p>`, ['Ann Lee']],
  ['a plain line', `${H1}<p>3. März 2024 | von Eva Roth</p>`, ['Eva Roth']],
  [
    'the foot of a post',
    `${H1}${PROSE}<span class="post-author">Posted by <span class="fn">skipper</span></span>`,
    ['skipper'],
  ],
  ['a name over a login', `${meta('author', 'admin')}${H1}<p class="author">Ann Lee</p>`, ['Ann Lee']],
  [
    'a declared publisher',
    jsonLd({ '@type': 'Article', author: { '@type': 'Organization', name: 'Gazette' } }),
    ['Gazette'],
  ],
  ['no commenter', `${H1}<ol class="comments"><li class="author">Cy Troll</li></ol>`, []],
  ['no photographer', `${H1}<figure><figcaption>By Cy Lens</figcaption></figure>`, []],
])('reads authors: %s', (_, html, authors) => {
  expect(read(html).authors).toEqual(authors);
});
