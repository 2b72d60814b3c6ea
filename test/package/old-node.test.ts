import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { scratchFolder, startProcess } from '../support/processes.ts';

test.each(['8.17.0', '22.20.0'])('on Node %s the installed command says in one line what it needs', async (version) => {
  const disguise = join(scratchFolder(), 'old.cjs');
  writeFileSync(disguise, `Object.defineProperty(process.versions, 'node', { value: '${version}' });`);
  expect(await startProcess([process.execPath, '--require', disguise, manifest.bin.gossamer]).ended).toMatchObject({
    code: 1,
    stdout: '',
    stderr: `error: Gossamer needs Node 24 or later, and this is Node ${version}: see https://nodejs.org\n`,
  });
});
