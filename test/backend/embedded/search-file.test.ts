import { closeSync, openSync, rmSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openEmbeddedBackend } from '../../../lib/backend/embedded/open.ts';
import { found, page } from '../../search/support.ts';
import { closedAfterTest, tempFolder } from '../../support/backends.ts';

const open = (folder) => closedAfterTest(openEmbeddedBackend(folder));
const otter = (id) => page(id, { text: 'otter '.repeat(100) });

// Windows does not let an open file be deleted.
test.skipIf(process.platform === 'win32').each([[['']], [['', '-wal']], [['', '-wal', '-shm']]])(
  'all who have the index open move to one new file when it is deleted (%j)',
  async (endings) => {
    const folder = tempFolder();
    const [first, second, idle] = [open(folder), open(folder), open(folder)];
    for (const { index } of [first, second, idle]) await index.write([otter('old')]);
    for (const ending of endings) rmSync(join(folder, `search.db${ending}`));
    await first.index.write([otter('a')]);
    await second.index.write([otter('b')]);
    await idle.close();
    for (const { index } of [first, second, open(folder)]) expect(await found(index, 'otter')).toEqual(['a', 'b']);
  },
);

function overwriteSecondHalf(file) {
  const half = statSync(file).size / 2;
  const descriptor = openSync(file, 'r+');
  writeSync(descriptor, Buffer.alloc(half, 7), 0, half, Math.floor(half));
  closeSync(descriptor);
}

test.each([
  ['that is no database', (file) => writeFileSync(file, 'not a database '.repeat(100))],
  ['that is damaged within', overwriteSecondHalf],
])('an index %s lets the folder open, names its mend, and can be discarded', async (_, damage) => {
  const folder = tempFolder();
  const before = open(folder);
  await before.index.write(Array.from({ length: 200 }, (_, n) => otter(`p${n}`)));
  expect(await before.index.discardIfDamaged()).toBe(false);
  expect(await found(before.index, 'otter')).toHaveLength(100);
  await before.close();
  damage(join(folder, 'search.db'));

  const { index } = open(folder);
  await expect(found(index, 'otter')).rejects.toThrow(/search\.db is damaged.*reindex/);
  expect(await index.discardIfDamaged()).toBe(true);
  await index.write([otter('a')]);
  expect(await found(index, 'otter')).toEqual(['a']);
});
