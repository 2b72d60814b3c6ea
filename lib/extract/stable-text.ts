/** Raise it whenever extraction gives other text for the same bytes, so that an upgrade is not taken for a change. */
export const EXTRACTOR_VERSION = 1;

/** What a page says, less what changes while the page does not. Its hash names a version. */
export function stableText(title: string, text: string): string {
  return `${title}\n${text}`.replace(/\s+/g, ' ').trim();
}
