import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { EXTRACTOR_VERSION } from '../../lib/extract/stable/text.ts';
import { stableHashOf } from '../../lib/reader/stable-hash.ts';
import { readDocument } from './pages.ts';

/** When the digest moves, put the new one here. If a release has this version, raise `EXTRACTOR_VERSION` too. */
const PINNED = { version: 3, digest: '4fa3fbf0400911fc' };
const FIXTURES = new URL('fixtures/', import.meta.url);

test('extraction gives another document only under a new extractor version', async () => {
  const hash = createHash('sha256');
  for (const name of readdirSync(FIXTURES).sort()) {
    const source = { url: `https://example.com/${name}`, contentType: 'text/plain' };
    const page = await readDocument(readFileSync(new URL(name, FIXTURES)), source);
    if ('refused' in page) throw new Error(page.message);
    hash.update(JSON.stringify([stableHashOf(page), page.text, page.markdown, page.sections]));
  }
  expect({ version: EXTRACTOR_VERSION, digest: hash.digest('hex').slice(0, 16) }).toEqual(PINNED);
});
