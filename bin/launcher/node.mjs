import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ON_WINDOWS, runInstaller, say, TOOLS } from './tools.mjs';

const MAJOR = 24;
const NPM_BUILD_VERSION = '24.16.0';
const FOLDER = join(TOOLS, `node${MAJOR}`);
/** Names the program within FOLDER. It is written last, so an install that was cut short is never used. */
const RECEIPT = join(FOLDER, 'installed');

/** @returns {string | undefined} The running Node if it is new enough, else the checkout's own if there is one. */
export function findNode() {
  if (Number.parseInt(process.versions.node, 10) >= MAJOR) return process.execPath;
  if (!existsSync(RECEIPT)) return undefined;
  const node = join(FOLDER, readFileSync(RECEIPT, 'utf8'));
  return node !== FOLDER && existsSync(node) ? node : undefined;
}

/** @returns {string} */
export function installNode() {
  say(`This is Node ${process.versions.node}. Putting Node ${MAJOR} in ${FOLDER} (once)...`);
  for (const install of [fromCondaForge, fromNpm]) {
    rmSync(FOLDER, { recursive: true, force: true });
    const program = install();
    if (program && spawnSync(join(FOLDER, program), ['--version']).status === 0) {
      writeFileSync(RECEIPT, program);
      return join(FOLDER, program);
    }
  }
  throw new Error(`could not install Node ${MAJOR}: check the network, or install it yourself and try again`);
}

/** @returns {string | undefined} */
function fromCondaForge() {
  const args = ['create', '--yes', '--quiet', '--prefix', FOLDER, '--override-channels', '-c', 'conda-forge'];
  if (!runInstaller('micromamba', [...args, `nodejs=${MAJOR}`])) return undefined;
  return ON_WINDOWS ? 'node.exe' : join('bin', 'node');
}

/**
 * npm's `node` package is an install script that fetches one of these builds. Asking for the build itself also works
 * where install scripts are turned off.
 * @returns {string | undefined}
 */
function fromNpm() {
  const platform = ON_WINDOWS ? 'win' : process.platform;
  const name = `${platform === 'darwin' && process.arch === 'arm64' ? 'node-bin' : 'node'}-${platform}-${process.arch}`;
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'package.json'), JSON.stringify({ dependencies: { [name]: NPM_BUILD_VERSION } }));
  if (!runInstaller('npm', ['install'], { cwd: FOLDER })) return undefined;
  return join('node_modules', name, 'bin', ON_WINDOWS ? 'node.exe' : 'node');
}
