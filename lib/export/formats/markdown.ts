import { fileNameOf } from './file-names.ts';
import { type Format, type Row, rowOf } from './format.ts';
import { unicodeEscape } from './jsonl.ts';
import { zipEnd, zipEntry } from './zip.ts';

const FIELDS = ['url', 'title', 'id', 'change', 'language', 'indexed', 'fetched_at', 'content_hash'] as const;

/** A JSON value is a YAML value, but for these, which YAML forbids or takes for line breaks. */
const NOT_FOR_YAML = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

function frontMatter(row: Row): string {
  const lines = FIELDS.filter((name) => row[name] !== undefined).map(
    (name) => `${name}: ${JSON.stringify(row[name]).replace(NOT_FOR_YAML, unicodeEscape)}\n`,
  );
  return `---\n${lines.join('')}---\n`;
}

export const markdown: Format = {
  extension: 'zip',
  contentType: 'application/zip',
  reads: 'text',
  entry(entry, offset, { createdAt }) {
    const row = rowOf(entry);
    const text = frontMatter(row) + (row.markdown ? `\n${row.markdown.trimEnd()}\n` : '');
    return zipEntry({ name: fileNameOf(row.url), bytes: Buffer.from(text), at: createdAt }, offset);
  },
  end: zipEnd,
};
