import { globSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/processes.ts';
import { addCdkAndSynthesize, crawlSearchAndServe, install, newProject, run, typeCheck } from './user.ts';

const MAX_TARBALL_BYTES = 8 * 2 ** 20;

// It needs the registry, which `npm test` otherwise does not.
test.runIf(process.env.CI)(
  'the tarball gives the command, the client, the extractor and the construct',
  { timeout: 600_000 },
  async () => {
    const project = newProject();
    await run(['npm', 'pack', '--loglevel=error', '--pack-destination', project], ROOT);
    const tarball = join(project, String(globSync('*.tgz', { cwd: project })[0]));
    expect(statSync(tarball).size).toBeLessThan(MAX_TARBALL_BYTES);

    await install(project, [tarball]);
    await crawlSearchAndServe(project);
    await addCdkAndSynthesize(project);
    await typeCheck(project);
  },
);
