/** A page's hash without what changes by itself: first of what it says, which names its version, and then of how that is laid out. */
import type { ExtractedPage } from '../extract/page/page.ts';
import type { PageDocument } from '../extract/page/sections.ts';
import { withoutFingerprint } from '../extract/stable/addresses.ts';
import { marksOf, scanMarkdown } from '../extract/stable/markdown.ts';
import { stableText } from '../extract/stable/text.ts';
import { digest } from '../store/keys.ts';

const MEANING_LENGTH = 18;
const LAYOUT_LENGTH = 6;

/** Hashes a page. Fields count exactly as they are, since the user asked for each. */
export function stableHashOf({
  title,
  text,
  markdown,
  sections,
  fields,
}: Pick<ExtractedPage, 'title' | 'fields' | keyof PageDocument>): string {
  const { references, codeLines } = scanMarkdown(markdown);
  const addresses = references.map(({ address }) => address);
  const meaning = [stableText(title, text), addresses.map(withoutFingerprint), codeLines, JSON.stringify(fields)];
  const layout = [marksOf(markdown), addresses, sections.map(({ anchor }) => anchor)];
  return digest(meaning.join('\n'), MEANING_LENGTH) + digest(layout.join('\n'), LAYOUT_LENGTH);
}

/** Says whether two hashes are of one version. Where they differ all the same, the stored Markdown is out of date. */
export function isSameVersion(hash: string, other: string): boolean {
  return hash.slice(0, MEANING_LENGTH) === other.slice(0, MEANING_LENGTH);
}
