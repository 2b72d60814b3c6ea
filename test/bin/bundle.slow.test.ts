import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { ROOT } from '../../bin/launcher/tools.mjs';
import { tempFolder } from '../support/backends.ts';

it('runs a checkout as its sources are now, from a bundle where one can be written', async () => {
  const checkout = tempFolder();
  for (const name of ['bin', 'lib', 'package.json', 'package-lock.json'])
    cpSync(join(ROOT, name), join(checkout, name), { recursive: true });
  mkdirSync(join(checkout, 'node_modules'));
  for (const name of readdirSync(join(ROOT, 'node_modules')).filter((name) => name !== '.cache'))
    symlinkSync(join(ROOT, 'node_modules', name), join(checkout, 'node_modules', name));
  const help = async () =>
    (await promisify(execFile)(process.execPath, [join(checkout, 'bin/gossamer.ts'), '--help'])).stdout;
  const program = join(checkout, 'lib/cli/program.ts');
  const reword = (from, to) => writeFileSync(program, readFileSync(program, 'utf8').replace(from, to));

  expect(await help()).toContain('politely');
  reword('politely', 'tenderly');
  expect(await help()).toContain('tenderly');
  const cache = join(checkout, 'node_modules/.cache');
  expect(readdirSync(join(cache, 'gossamer'))).toHaveLength(2);

  rmSync(cache, { recursive: true });
  writeFileSync(cache, 'a file in the way');
  expect(await help()).toContain('tenderly');
});
