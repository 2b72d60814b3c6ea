import { expect, it } from 'vitest';
import { MAX_LIVE_ITEMS, MAX_LIVE_PROBLEMS, readLiveList } from '../../../lib/extract/listing/live.ts';

const read = (value: unknown, mark = '') =>
  readLiveList(Buffer.from(mark + JSON.stringify(value)), 'https://team.example/live');
const ITEM = { id: 0, url: 'https://paper.example/a', title: 'Otters return', excerpt: null };

it('reads an array, or an object of items behind a byte order mark', () => {
  expect(read([ITEM])).toEqual({ items: [ITEM], problems: [] });
  expect(read({ items: [ITEM] }, '\ufeff')).toEqual({ items: [ITEM], problems: [] });
});

it('names each bad item and keeps the rest', () => {
  const bad = [
    null,
    { url: ITEM.url },
    { id: 1, url: 'mailto:a@b.example' },
    { ...ITEM, id: 2, title: 5 },
    { ...ITEM, id: 2 ** 60 },
  ];
  const problems = [
    /1 is not an object/,
    /2 has no "id"/,
    /3 has no http/,
    /4 has a "title"/,
    /5 .* too large/,
    /7 repeats/,
  ];
  expect(read([...bad, ITEM, ITEM])).toEqual({
    items: [ITEM],
    problems: problems.map((each) => expect.stringMatching(each)),
  });
});

it('says what its limits left out', () => {
  const { problems } = read(Array(MAX_LIVE_ITEMS + 1).fill(null)) as { problems: string[] };
  expect(problems.slice(MAX_LIVE_PROBLEMS)).toEqual([
    expect.stringMatching(/more items/),
    expect.stringMatching(/Only the first/),
  ]);
});

it('refuses what is no list', () => {
  expect(read({ error: 'busy' })).toEqual({ refused: expect.stringContaining('not an array') });
  expect(read([], '<html>')).toEqual({ refused: expect.stringContaining('not valid JSON') });
});
