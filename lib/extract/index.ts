/** `gossamer-crawler/extract`: reads pages that the caller has fetched. */
export type { ArticleFields } from '../model.ts';
export { extractArticle } from './article/index.ts';
export { extractDocument } from './document.ts';
export { extractPage } from './extract.ts';
export type { ExtractedPage, PageSource, Refusal } from './page.ts';
export { RefusalError } from './refusal.ts';
