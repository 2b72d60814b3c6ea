import { expect, it } from 'vitest';
import { parseDate } from '../../../../lib/extract/article/metadata/dates.ts';
import { H1, meta, PROSE, read } from './read.ts';

const MARCH_3 = '2024-03-03T00:00:00.000Z';

it.each([
  '2024-03-03',
  '20240303',
  'March 3rd, 2024',
  '3. März 2024',
  '3 mars 2024',
  '3 de marzo de 2024',
  '3 de março de 2024',
  '3 marca 2024',
  '3 марта 2024 г.',
  '2024年3月3日',
  '2024년 3월 3일',
  '2024. március 3.',
  '03.03.24',
  '3 Mar ’24',
])('reads %s as midnight UTC', (text) => {
  expect(parseDate(text, null)).toBe(MARCH_3);
});

it.each([
  '2024-03-03T15:30:00.000+05:30',
  '2024-03-03 10:00:00',
  'Sun, 03 Mar 2024 11:00:00 +0100',
  'Sun Mar 03 10:00:00 UTC 2024',
  'March 3, 2024 at 5:00 a.m. EST',
  '1709460000',
])('converts %s to UTC', (text) => {
  expect(parseDate(text, null)).toBe('2024-03-03T10:00:00.000Z');
});

it.each(['2023-02-30', '0001-01-01T00:00:00Z', '1970-01-01', 'today', 'March 2024', '1.2.10.4'])(
  'finds no date in %s',
  (text) => {
    expect(parseDate(text, 'en')).toBeUndefined();
  },
);

it('orders day and month by the language, or not at all', () => {
  const days = ['en-us', 'en-gb', 'fr', 'en', null].map((language) => parseDate('01/02/2024', language)?.slice(0, 10));
  expect(days).toEqual(['2024-01-02', '2024-02-01', '2024-02-01', undefined, undefined]);
});

it.each([
  ['beside a later change', `${H1}<p>Updated <time datetime="2024-04-01">1 April</time></p><p>3 March 2024</p>`],
  ['in a wrapper named after its sidebar', `<div class="sidebar-right">${H1}<time datetime="2024-03-03"></time></div>`],
  ['that opens a press release', `${H1}<p>Kiel, 03.03.2024. ${'Das Wasser steigt weiter. '.repeat(9)}</p>`],
  ['in Dublin Core', meta('DC.date.issued', '2024-03-03')],
  ['in the state of an app', '<script>state = {"publishedAt":"2024-03-03"}</script>'],
])('finds the day of publication %s', (_, html) => {
  expect(read(html).published_at).toBe(MARCH_3);
});

it('falls back on the day in the address', () => {
  expect(read(H1, 'https://gazette.example/2024/3/3/tide').published_at).toBe(MARCH_3);
});

it.each([
  ['a change', `${meta('article:modified_time', '2024-03-03')}${H1}<p>Last updated: 3 March 2024</p>`],
  ['a comment', `${H1}<div id="comments"><time datetime="2024-03-03">then</time></div>`],
  ['a sidebar', `${H1}${PROSE}<aside><time datetime="2024-03-03">then</time></aside>`],
  ['an event in the text', `${H1}<p>The old harbour will close for good on 3 March 2024, the council has said.</p>`],
])('does not take the date of %s', (_, html) => {
  expect(read(html).published_at).toBeNull();
});
