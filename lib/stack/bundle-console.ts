import { copyFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { PREBUILT_CONSOLE } from '../console/files.ts';
import { IS_PACKAGED, ROOT } from './bundle-code.ts';

/** The one function that is asked for the console's files. */
export const CONSOLE_ENTRY = 'lambdas/api.ts';

export function writeConsole(outdir: string): void {
  const target = join(outdir, PREBUILT_CONSOLE);
  if (IS_PACKAGED) {
    copyFileSync(join(ROOT, 'lib/console', PREBUILT_CONSOLE), target);
  } else {
    // Loaded late, since the package has no bundler.
    const builder: typeof import('../console/build.ts') = createRequire(import.meta.url)('../console/build.ts');
    writeFileSync(target, JSON.stringify(builder.buildConsoleSync()));
  }
}
