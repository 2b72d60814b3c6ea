import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { openEmbeddedBackend } from '../../../lib/backend/embedded/open.ts';
import { closedAfterTest, tempFolder } from '../../support/backends.ts';

async function startRacers(count, folder, rounds) {
  const options = { silent: true, execArgv: [] };
  const racers = Array.from({ length: count }, () =>
    fork(join(import.meta.dirname, 'racer.ts'), [folder, rounds], options),
  );
  for (const racer of racers) onTestFinished(() => racer.kill());
  await Promise.all(racers.map((racer) => once(racer, 'message')));
  for (const racer of racers) racer.send('go');
  return racers;
}

test('processes that race from the first open on win each write and each group once, and print no warning', async () => {
  const folder = join(tempFolder(), 'data');
  const racers = await startRacers(4, folder, 300);
  const outputs = await Promise.all(racers.map(({ stdout, stderr }) => Promise.all([text(stdout), text(stderr)])));
  expect(outputs.map(([, stderr]) => stderr).join('')).toBe('');
  const reports = outputs.map(([stdout]) => JSON.parse(stdout));
  const rounds = Array.from({ length: 300 }, (_, n) => String(n)).sort();
  expect(reports.flatMap(({ won }) => won).sort()).toEqual(rounds);
  expect(reports.flatMap(({ received }) => received).sort()).toEqual(rounds);
  const { table } = closedAfterTest(openEmbeddedBackend(folder));
  expect(await table.get({ pk: 'counter', sk: 'all' })).toMatchObject({ n: 1200 });
});

test('a process killed while it writes leaves its commits and no lock', async () => {
  const folder = tempFolder();
  const { table } = closedAfterTest(openEmbeddedBackend(folder));
  const [racer] = await startRacers(1, folder, 1e9);
  await expect.poll(() => table.get({ pk: 'prize', sk: '50' }), { timeout: 30_000 }).toBeDefined();
  racer.kill('SIGKILL');
  await once(racer, 'exit');
  const { n } = await table.update({ pk: 'counter', sk: 'all' }, { add: { n: 0 } });
  const prizes = await table.getMany(Array.from({ length: n - 1 }, (_, round) => ({ pk: 'prize', sk: String(round) })));
  expect(n).toBeGreaterThan(50);
  expect(prizes).not.toContain(undefined);
});

test('a waiting receive finds what another connection sends', async () => {
  const folder = tempFolder();
  const [receiver, sender] = [0, 1].map(() => closedAfterTest(openEmbeddedBackend(folder)));
  const waiting = receiver.documents.receive({ max: 1, waitMs: 20_000, visibilityMs: 1000 });
  await sender.documents.send([{ body: 'a' }]);
  expect(await waiting).toMatchObject([{ body: 'a' }]);
});
