import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The folder in which @sparticuz/chromium keeps the compressed browser, its libraries and its fonts. */
export function packagedArchives(): string {
  return join(createRequire(import.meta.url).resolve('@sparticuz/chromium'), '../../bin');
}
