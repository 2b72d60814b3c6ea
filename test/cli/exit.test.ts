import { expect, test } from 'vitest';
import { newUser } from './harness.ts';

const runAfter = (code: string) =>
  newUser({ NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(code)}` }).run('list');

test('a command ends by running out of work, since a forced exit can hang', async () => {
  const ended = await runAfter('process.once("beforeExit", () => console.log("out of work"))');
  expect(ended).toMatchObject({ code: 1, stdout: 'out of work\n' });
});

test('a command ends with its own exit code, though something still waits', async () => {
  const ended = await runAfter('setInterval(() => {}, 1000)');
  expect(ended).toMatchObject({ code: 1, stderr: expect.stringContaining('There is no data') });
});
