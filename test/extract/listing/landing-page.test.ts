import { describe, expect, it } from 'vitest';
import { MAX_LISTED_ARTICLES } from '../../../lib/extract/listing/entries.ts';
import { readListing } from '../../../lib/extract/listing/index.ts';

const ORIGIN = 'https://paper.example';
const read = (html: string) =>
  readListing({ url: `${ORIGIN}/news`, body: Buffer.from(html), contentType: 'text/html' });

function articles(html: string) {
  const listing = read(html);
  if ('refused' in listing) throw new Error(listing.refused);
  return listing.articles;
}
const paths = (html: string) => articles(html).map(({ url }) => decodeURI(url.replace(ORIGIN, '')));
const link = (href: string, text: string) => `<a href="${href}">${text}</a>`;
const card = (href: string, text: string, more = '') => `<article><h2>${link(href, text)}</h2>${more}</article>`;
const row = (href: string, text: string) => `<div>${link(href, text)}</div>`;

const ENGLISH = [
  'Otters are back in the old canal',
  'Night trains will run again from May',
  'Bakers protest at flour prices',
];
const SITES: Record<string, [hrefs: string[], headlines: string[]]> = {
  dated: [['/2026/04/otters-are-back', '/2026/04/night-trains', '/2026/05/02/bakers'], ENGLISH],
  slugs: [['/otters-back-in-old-canal', '/night-trains-will-run-again', '/bakers-protest-at-flour-prices'], ENGLISH],
  'query ids': [['/?p=12', '/?p=13', '/?p=14'], ENGLISH],
  'short ids': [['/story/1', '/story/2', '/story/3'], ENGLISH],
  Japanese: [
    ['/a/123456', '/a/123457', '/a/123458'],
    ['運河にカワウソ戻る', '夜行列車が復活', '小麦高騰に抗議'],
  ],
  Chinese: [
    ['/新闻/水獭重返古运河', '/新闻/夜间列车五月恢复', '/新闻/面包师抗议涨价'],
    ['水獭重返古运河', '夜间列车五月恢复', '面包师抗议涨价'],
  ],
  Korean: [
    ['/view.html?idxno=71', '/view.html?idxno=72'],
    ['운하에 수달이 돌아왔다', '야간 열차 5월 재개'],
  ],
  Arabic: [
    ['/أخبار/عودة-القطارات-الليلية', '/أخبار/احتجاج-على-أسعار-الدقيق'],
    ['عودة القطارات الليلية في مايو', 'احتجاج على أسعار الدقيق'],
  ],
  Thai: [
    ['/content/881234', '/content/881235'],
    ['รถไฟกลางคืนกลับมาให้บริการอีกครั้ง', 'นากกลับมาที่คลองเก่าแล้ววันนี้'],
  ],
};
const OTHERS = [
  ['/sport', 'Sport'],
  ['/science-and-technology', 'Science and technology'],
  ['/world', 'All the latest world news'],
  ['/tag/canals-rivers-and-inland-waterways', 'Canals, rivers and inland waterways'],
  ['/author/maria-de-la-cruz-ortega', 'Maria de la Cruz Ortega'],
  ['/news?page=2', 'Show me more of the older stories'],
  ['/news/page/2', 'Show me more of the older stories'],
  ['/2026/03/', 'Everything we published in March 2026'],
  ['/privacy-policy-and-cookie-notice', 'Privacy policy and cookie notice'],
  ['/do-not-sell-my-personal-information', 'Do not sell or share my personal information'],
  ['/allgemeine-geschaeftsbedingungen', 'Unsere Bedingungen für die Nutzung dieser Seite'],
  ['/info/20001', '個人情報保護方針について'],
  ['/login?next=/news', 'Sign in to read without any limits'],
  ['/subscribe/spring-offer-half-price-deal', 'Half price for your first six months'],
  ['/files/2026/04/annual-report-for-readers.pdf', 'Our annual report for all readers'],
] as const;

describe.each(Object.entries(SITES))('a site whose stories are %s', (_, [hrefs, headlines]) => {
  it.each([
    ['cards', card],
    ['bare divs', row],
  ])('yields its stories alone, from %s among other links', (_, wrap) => {
    const stories = hrefs.map((href, i) => wrap(href, headlines[i] ?? '')).join('');
    expect(paths(`<body>${OTHERS.map(([href, text]) => row(href, text)).join('')}${stories}</body>`)).toEqual(hrefs);
  });
});

describe('a landing page', () => {
  const [hrefs = [], headlines = []] = SITES.dated ?? [];
  const stories = hrefs.map((href, i) => card(href, headlines[i] ?? '')).join('');
  const advert = ['/2026/04/ten-reasons-to-buy-a-boat', 'Ten reasons to buy a boat this year'] as const;

  it('makes one article of an image, a headline and a comments link', () => {
    const html = `<div>${link('/2026/04/otters?from=image', '<img src="o.jpg">')}<h3>${link('/2026/04/otters', 'Otters return')}</h3>
      ${link('/2026/04/otters#comments', 'Read all of the 12 comments')}</div>`;
    expect(articles(html)).toEqual([{ url: `${ORIGIN}/2026/04/otters`, title: 'Otters return' }]);
  });

  it('titles a "Read more" link by its card, and a linked card by its heading', () => {
    const html = `<article><h2>Otters are back again</h2>${link('/otters', 'Read more')}</article>
      <article>${link('/trains', '<h2>Night trains run again</h2><p>They had stopped.</p>')}</article>`;
    expect(articles(html).map(({ title }) => title)).toEqual(['Otters are back again', 'Night trains run again']);
  });

  it('takes the lead story from the header, but not the menu or the footer', () => {
    const html = `<header><nav>${link('/life-style-food-drink-travel', 'Life, style, food, drink, travel')}</nav>
      <h1>${link('/2026/04/dam-holds', 'The dam holds through the night')}</h1></header><main>${stories}</main>
      <footer>${link('/modern-slavery-act-transparency-report', 'Modern Slavery Act transparency report')}</footer>`;
    expect(paths(html)).toEqual(['/2026/04/dam-holds', ...hrefs]);
  });

  it('leaves out the heading of a section in the main content', () => {
    const html = `<main><section><h2>${link('/business-money-markets', 'Business, money and markets')}</h2>${stories}</section></main>`;
    expect(paths(html)).toEqual(hrefs);
  });

  it.each([
    ['rel', `<article><h2><a rel="nofollow sponsored" href="${advert[0]}">${advert[1]}</a></h2></article>`],
    ['a class', `<div class="card card--sponsored">${card(...advert)}</div>`],
    ['a label', card(...advert, '<span>Paid content</span>')],
    ['a label in German', `<div><small>Anzeige</small><h3>${link(...advert)}</h3></div>`],
    ['its section', `<section><h2>From our partners</h2>${card(...advert)}</section>`],
    ['its headline', card(advert[0], `Sponsored: ${advert[1]}`)],
    ['its folder', card(`/sponsored${advert[0]}`, advert[1])],
  ])('leaves out an advert that is marked by %s', (_, html) => {
    expect(paths(`<main>${html}${stories}</main>`)).toEqual(hrefs);
  });

  it('keeps a story beside an advert slot, and stories about privacy or adverts', () => {
    const html = `<div class="has-ads"><div><div class="ad-slot">Advertisement</div>${row('/dam-holds-through-the-night', 'The dam holds through the night')}</div>
      ${card('/new-privacy-policy-angers-users', 'New privacy policy angers users')}${card('/ad-sales-fall-again', 'Ad sales fall again')}</div>`;
    expect(paths(html)).toHaveLength(3);
  });

  it('keeps stories in folders that are named like lists or service pages', () => {
    const unusual = ['/people/singer-buys-the-old-canal-house', '/about/press/dam-holds-again'];
    expect(paths(unusual.map((href) => card(href, 'A headline of some length')).join(''))).toEqual(unusual);
  });

  it('keeps cards whose addresses say nothing, among dated ones', () => {
    expect(paths(stories + card('/dam', 'The dam holds through the night'))).toEqual([...hrefs, '/dam']);
  });

  it('reads an ItemList, and not breadcrumbs', () => {
    const list = (type: string, item: string) => ({ '@type': type, itemListElement: [{ item, name: 'Dam holds' }] });
    const json = JSON.stringify({ '@graph': [list('BreadcrumbList', '/local'), list('ItemList', '/dam')] });
    expect(articles(`<script type="application/ld+json">${json}</script>`)).toEqual([
      { url: `${ORIGIN}/dam`, title: 'Dam holds' },
    ]);
  });

  it('says when it is a shell or a redirect', () => {
    expect(read('<div id="root"></div><script src="/app.js"></script>')).toMatchObject({ isShell: true, articles: [] });
    expect(read('<meta http-equiv="refresh" content="0; url=/en">')).toMatchObject({ refreshTo: `${ORIGIN}/en` });
  });

  it('yields no more than the limit', () => {
    const many = Array.from({ length: MAX_LISTED_ARTICLES + 1 }, (_, i) => card(`/a/${100_000 + i}`, `Story ${i}`));
    expect(articles(many.join(''))).toHaveLength(MAX_LISTED_ARTICLES);
  });
});
