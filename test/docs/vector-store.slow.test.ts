import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { jsonRows } from '../support/exports.ts';
import { exampleSite } from './example-site.ts';
import { blocksOf, readPage } from './pages.ts';

const EMBED = 'export const embed = (text) => (console.log(JSON.stringify(text)), [text.length]);';

it("keeps a store equal to a whole export by the guide's recipe, and embeds only new text", async () => {
  const { user, localised } = await exampleSite();
  const [recipe = ''] = blocksOf(readPage('docs/exports.md'), 'js');
  writeFileSync(join(user.cwd, 'sync.mjs'), recipe);
  writeFileSync(join(user.cwd, 'embed.mjs'), EMBED);
  const server = await user.serve();
  const env = {
    GOSSAMER_API_URL: server.url,
    GOSSAMER_API_KEY: readFileSync(join(user.cwd, '.gossamer/api-key'), 'utf8').trim(),
  };

  async function syncAfter(...commands: string[]): Promise<string[]> {
    for (const command of [...commands, 'export docs --format chunks --out whole.jsonl'])
      expect(await user.run(...localised(command).split(' '))).toMatchObject({ code: 0 });
    const { stdout } = await promisify(execFile)(process.execPath, ['sync.mjs', 'docs'], { cwd: user.cwd, env });
    const db = new DatabaseSync(join(user.cwd, 'store.db'));
    const stored = db.prepare('SELECT id FROM chunks').all();
    db.close();
    const ids = (rows) => rows.map(({ id }) => id).sort();
    expect(ids(stored)).toEqual(ids(jsonRows(readFileSync(join(user.cwd, 'whole.jsonl')))));
    return jsonRows(Buffer.from(stdout));
  }

  expect(await syncAfter('crawl https://docs.example.com/ --name docs --delay-ms 0')).toHaveLength(3);
  expect(await syncAfter('recrawl docs')).toEqual([expect.stringContaining('$13')]);
  // The changes are refused, and the whole export is compared with the store.
  expect(await syncAfter('update docs --keep-days 0', 'recrawl docs')).toEqual([expect.stringContaining('$14')]);
});
