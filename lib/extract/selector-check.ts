import { parseHtml } from './html/parse.ts';
import { selectAll } from './html/select.ts';
import { clipLine, printable } from './strings.ts';

export const MAX_SELECTOR_CHARS = 1000;
const MAX_CAUSE_CHARS = 100;

/** Why a selector cannot be used, as words that follow the setting's name. Undefined for one that can. */
export function selectorError(selector: string): string | undefined {
  if (!selector.trim()) return 'is empty: give a CSS selector such as "main .article"';
  if (selector.length > MAX_SELECTOR_CHARS) return `is longer than the limit of ${MAX_SELECTOR_CHARS} characters`;
  // The library takes an unfinished `div >` for `div > *`. Browsers refuse it.
  if (/(?<!\\)[>+~,]$/.test(selector.trim())) return 'is not a CSS selector: its end is missing';
  try {
    selectAll(parseHtml('<p>'), selector);
    return undefined;
  } catch (error) {
    return `is not a CSS selector: ${clipLine(printable((error as Error).message), MAX_CAUSE_CHARS)}`;
  }
}
