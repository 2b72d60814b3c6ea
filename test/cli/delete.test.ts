import { join } from 'node:path';
import { expect, test } from 'vitest';
import { storedInFolder, tracesOf } from '../support/stored.ts';
import { expectRefusal, fanOfPages, newUser, QUICKLY, site } from './harness.ts';

test('delete frees a crawl with no other process, and leaves only what its last sweep needs', async () => {
  const user = newUser();
  const { id } = await user.json('crawl', (await site(fanOfPages(5))).url, ...QUICKLY, '--name', 'old');
  expectRefusal(await user.run('delete', 'olf'), 1, /"olf"\. Did you mean old\?/);
  expect(await user.json('delete', 'old')).toEqual({ id, deleted: true });
  const left = await tracesOf(storedInFolder(join(user.cwd, '.gossamer')), id);
  const kinds = new Set(left.map((row) => /^\{"pk":"([a-z]+)/.exec(row)?.[1] ?? row));
  expect([...kinds].sort()).toEqual(['crawl', 'deleted', 'idempotency', 'lease', 'swept']);
  expectRefusal(
    await user.run('delete', 'old'),
    1,
    /No crawl has the id or name "old"\. To see them all: gossamer list/,
  );
});
