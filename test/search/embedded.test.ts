import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { openFtsIndex } from '../../lib/backend/embedded/search/index.ts';
import { request, scratchFtsIndex } from './support.ts';

const WRITER = `
  import { openFtsIndex } from '${new URL('../../lib/backend/embedded/search/index.ts', import.meta.url)}';
  const [file, version] = process.argv.slice(1);
  const index = openFtsIndex(file);
  for (let n = 0; n < 100; n++) {
    const page = { crawlId: 'c' + (n % 3), pageId: 'p' + n, url: 'http://a.test/', title: '', headings: [] };
    await index.write([{ ...page, version: Number(version), text: 'otter v' + version }]);
  }`;

describe('the FTS5 index', () => {
  it('holds each page once, at its highest version, after processes race to create and fill it', async () => {
    const scratch = scratchFtsIndex();
    onTestFinished(() => scratch.discard());
    const file = `${scratch.file}.shared`;
    const write = (version: string) =>
      promisify(execFile)(process.execPath, ['--input-type=module', '-e', WRITER, file, version]);
    await Promise.all(['1', '3', '2'].map(write));

    const index = openFtsIndex(file);
    onTestFinished(() => index.close());
    expect((await index.search(request('otter'))).total).toBe(100);
    expect((await index.search(request('v3'))).total).toBe(100);
  });

  it('reports a file that is no database as a storage error', () => {
    const scratch = scratchFtsIndex();
    onTestFinished(() => scratch.discard());
    writeFileSync(`${scratch.file}.other`, 'not a database '.repeat(100));
    expect(() => openFtsIndex(`${scratch.file}.other`)).toThrow(expect.objectContaining({ code: 'storage' }));
  });
});
