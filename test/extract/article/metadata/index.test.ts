import { describe, expect, it } from 'vitest';
import { H1, jsonLd, meta, PROSE, read } from './read.ts';

describe('article metadata', () => {
  it('follows references in a JSON-LD graph', () => {
    const article = {
      '@type': ['NewsArticle'],
      headline: 'Tea &amp; tides',
      description: '<p>Both rise.</p>',
      inLanguage: 'en-GB',
      datePublished: '2024-02-03T10:00:00+02:00',
      author: [{ '@id': '#ann' }, 'Bo Chen'],
      image: { '@id': '#image' },
      publisher: { name: 'The Gazette' },
    };
    const trail = [
      { position: 2, item: { name: 'Coast' } },
      { position: '1', name: 'News' },
    ];
    const graph = [
      article,
      { '@id': '#ann', name: 'Ann Lee' },
      { '@id': '#image', url: '/tide.jpg' },
      { '@type': 'BreadcrumbList', itemListElement: trail },
    ];
    expect(read(jsonLd({ '@graph': graph }))).toEqual({
      headline: 'Tea & tides',
      description: 'Both rise.',
      authors: ['Ann Lee', 'Bo Chen'],
      published_at: '2024-02-03T08:00:00.000Z',
      language: 'en-gb',
      main_image_url: 'https://gazette.example/tide.jpg',
      breadcrumbs: ['News', 'Coast'],
      siteName: 'The Gazette',
      declaresArticle: true,
    });
  });

  it('guesses nothing about a page that says nothing', () => {
    expect(read(PROSE)).toEqual({
      headline: null,
      description: null,
      authors: [],
      published_at: null,
      language: null,
      main_image_url: null,
      breadcrumbs: [],
      siteName: null,
      declaresArticle: false,
    });
  });

  it('reads microdata, and not that of comments', () => {
    const page = `<div itemscope itemtype="https://schema.org/BlogPosting"><h2 itemprop="headline">Low water</h2>
      <div itemscope itemtype="https://schema.org/Comment"><b itemprop="author">Cy Troll</b><meta itemprop="datePublished" content="2024-05-05"></div>
      <span itemprop="author" itemscope itemtype="https://schema.org/Person"><meta itemprop="name" content="Ann Lee"></span>
      <meta itemprop="datePublished" content="2024-03-01"><meta itemprop="image" content="a.jpg"><p itemprop="description">Dry.</p></div>`;
    expect(read(page)).toMatchObject({
      headline: 'Low water',
      description: 'Dry.',
      authors: ['Ann Lee'],
      published_at: '2024-03-01T00:00:00.000Z',
      main_image_url: 'https://gazette.example/news/a.jpg',
      declaresArticle: true,
    });
  });

  it('prefers the article at the address of the page to others in its JSON-LD', () => {
    const articles = ['other', 'tide'].map((name) => ({ '@type': 'Article', url: `/news/${name}`, headline: name }));
    expect(read(jsonLd(articles)).headline).toBe('tide');
  });

  it('takes a shown image over a logo or a script', () => {
    const head = meta('og:image', '/site-logo.png') + meta('twitter:image', 'javascript:void(0)');
    expect(read(`${head}${H1}<img src="/me.jpg" width="40"><img src="/sea.jpg">`).main_image_url).toBe(
      'https://gazette.example/sea.jpg',
    );
  });

  it('reads a shown trail without its label and separators', () => {
    const trail = '<nav aria-label="Breadcrumb">You are here: <a href="/">Home</a> › <a href="/n">News</a></nav>';
    expect(read(trail + H1).breadcrumbs).toEqual(['Home', 'News']);
  });

  it('survives values of the wrong type', () => {
    const odd = { toString: 1, valueOf: 1 };
    const things = [
      { '@type': 'Article', headline: odd, author: [null, 4, odd], image: [[odd]], datePublished: true },
      { '@type': 'BreadcrumbList', itemListElement: [{ position: odd }, { item: null }] },
    ];
    expect(read(jsonLd(things))).toMatchObject({ headline: null, authors: [], published_at: null, breadcrumbs: [] });
  });
});

describe('the headline', () => {
  it.each([
    ['drops the site after a title', '<title>Tides - and why | Gazette</title>', 'Tides - and why'],
    [
      'drops the site before a title',
      `${meta('og:site_name', 'Coast Daily')}<title>Coast Daily – Tides</title>`,
      'Tides',
    ],
    ['is the shown one', `<title>Tide times: all you need</title>${H1}`, 'The tide turns at last'],
    [
      'is not the name of a blog',
      '<title>Low water | Notes from my little boat</title><h1>Notes from my little boat</h1><h2>Low water</h2>',
      'Low water',
    ],
    [
      'is not a section',
      `<title>News</title>${meta('og:title', 'The tide turns at last')}<h1>News</h1>${H1}`,
      'The tide turns at last',
    ],
    [
      'leaves out a topic line',
      '<title>The tide turns</title><h1><span>Coast</span><span>The tide turns</span></h1>',
      'The tide turns',
    ],
    ['keeps emphasised words', '<h1>The <em>tide</em> turns</h1>', 'The tide turns'],
  ])('%s', (_, html, headline) => {
    expect(read(html).headline).toBe(headline);
  });
});
