import { ApiError, type Crawl, createClient } from 'gossamer-crawler';
import { extractArticle, extractPage } from 'gossamer-crawler/extract';

const [baseUrl = '', apiKey = '', url = ''] = process.argv.slice(2);
const client = createClient({ baseUrl, apiKey });

const crawls: Crawl[] = (await client.listCrawls()).items;
const found = await client.search({ q: 'marmalade' });
const refused = await client.getCrawl('none').catch((error) => error instanceof ApiError && error.status);

const html = await (await fetch(url)).text();
const article = extractArticle({ url, html });
const page = extractPage({ url, body: Buffer.from(html), contentType: 'text/html' });

// @ts-expect-error Had the declarations decayed to `any`, this would pass.
found.total satisfies string;
// @ts-expect-error Likewise.
article.headline satisfies number;

console.log(JSON.stringify({ crawls: crawls.length, hits: found.total, refused, article, markdown: page?.markdown }));
