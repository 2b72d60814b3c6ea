import { readArticleMetadata } from '../../../../lib/extract/article/metadata/index.ts';
import { parseHtml } from '../../../../lib/extract/html/parse.ts';

export const PROSE = `<p>${'The river rose through the night and the town watched it. '.repeat(30)}</p>`;
export const H1 = '<h1>The tide turns at last</h1>';

export const read = (html: string, url = 'https://gazette.example/news/tide') =>
  readArticleMetadata(parseHtml(html), url);
export const meta = (name: string, content: string) => `<meta name="${name}" content="${content}">`;
export const jsonLd = (value: unknown) =>
  `<script type="application/ld+json">${typeof value === 'string' ? value : JSON.stringify(value)}</script>`;
