// npm's `prepare`: builds dist/ for a tarball or an install from git, under whichever Node runs npm.
import { spawnSync } from 'node:child_process';
import { relative } from 'node:path';
import { ROOT } from '../launcher/tools.mjs';

const { INIT_CWD = ROOT, npm_command: command = '', npm_config_global: isGlobal } = process.env;

// npm also calls this after installing the checkout's own dependencies, but a checkout runs from its sources.
const setsUpCheckout = ['install', 'ci'].includes(command) && !isGlobal && relative(ROOT, INIT_CWD) === '';

if (!setsUpCheckout) {
  // These say where the package goes. The launcher would put the build's own dependencies there too.
  const inherited = Object.entries(process.env).filter(([name]) => !/^npm_config_(global|prefix|dry_run)$/i.test(name));
  const { status } = spawnSync(process.execPath, ['bin/launch.mjs', 'bin/package/build.ts'], {
    cwd: ROOT,
    env: Object.fromEntries(inherited),
    // Stdout is npm's: `npm pack --json` prints there.
    stdio: ['ignore', 2, 2],
  });
  process.exitCode = status ?? 1;
}
