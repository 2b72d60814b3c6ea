import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { json, listen } from './http.ts';

const MAIN = fileURLToPath(new URL('./main.ts', import.meta.url));

async function refusalOf(...args) {
  const { code, stdout, stderr } = await promisify(execFile)(process.execPath, [MAIN, ...args]).catch((error) => error);
  return { code, stdout, lines: stderr.trimEnd().split('\n') };
}

it.each([
  [['--prot', '80'], "unknown option '--prot'"],
  [['--port', '70000'], 'from 0 to 65535'],
  [['--allow-cidr', '127.0.0.0/33'], 'must be an address, or a range'],
])('refuses %j in one line', async (args, message) => {
  expect(await refusalOf(...args)).toEqual({ code: 2, stdout: '', lines: [expect.stringContaining(message)] });
});

it('says in one line that its port is in use', async () => {
  const occupant = await listen(0, async () => json(200, {}));
  onTestFinished(() => occupant[Symbol.asyncDispose]());
  const { port } = new URL(occupant.origin);
  expect(await refusalOf('--port', port)).toEqual({
    code: 1,
    stdout: '',
    lines: [`error: port ${port} is in use: choose another with --port`],
  });
});
