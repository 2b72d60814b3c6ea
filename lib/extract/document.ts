import { detectLanguage } from './detect-language.ts';
import { completePage, extractPage, mediaTypeOf } from './extract.ts';
import type { ExtractedPage, PageSource, Refusal } from './page.ts';
import { RefusalError } from './refusal.ts';

/** Reads a body of any readable type. The libraries that few pages need are loaded by the first that does. */
export async function extractDocument(source: PageSource): Promise<ExtractedPage | Refusal> {
  try {
    const page = (await readMarkupOrText(source)) ?? (await readIfPdf(source));
    if (!page) return { refused: 'content_type', message: 'The body is not HTML, text, Markdown or PDF.' };
    return { ...page, language: page.language ?? (await detectLanguage(page.text)) };
  } catch (error) {
    if (error instanceof RefusalError) return { refused: error.refused, message: error.message };
    throw error;
  }
}

async function readMarkupOrText(source: PageSource): Promise<ExtractedPage | undefined> {
  const { contentSelector = null, ignoreSelectors = [] } = source;
  if (!contentSelector && ignoreSelectors.length === 0) return extractPage(source);
  const { selectContent } = await import('./html/select.ts');
  return extractPage(source, (document) => selectContent(document, contentSelector, ignoreSelectors));
}

async function readIfPdf(source: PageSource): Promise<ExtractedPage | undefined> {
  if (mediaTypeOf(source) !== 'application/pdf') return undefined;
  const { readPdf } = await import('./read-pdf.ts');
  return completePage(source, 'application/pdf', await readPdf(source.body, source.url));
}
