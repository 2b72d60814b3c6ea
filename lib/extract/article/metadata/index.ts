import type { Document } from 'domhandler';
import type { ArticleFields } from '../../../model.ts';
import { languageOf, readMetadata } from '../../html/metadata.ts';

export type ArticleMetadata = Omit<ArticleFields, 'url' | 'body'> & {
  siteName: string | null;
  declaresArticle: boolean;
};

export function readArticleMetadata(document: Document, url: string): ArticleMetadata {
  const page = readMetadata(document);
  const meta = (name: string): string | null => page.meta.get(name)?.[0]?.trim() || null;
  const [author, image] = [meta('author'), meta('og:image')];
  return {
    headline: meta('og:title') ?? page.title?.trim() ?? null,
    description: meta('og:description') ?? meta('description'),
    authors: author ? [author] : [],
    published_at: new Date(meta('article:published_time') ?? '').toJSON(),
    language: languageOf(page),
    main_image_url: (image && URL.parse(image, url)?.href) ?? null,
    breadcrumbs: [],
    siteName: meta('og:site_name'),
    declaresArticle: meta('og:type') === 'article',
  };
}
