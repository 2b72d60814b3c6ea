import { execSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { environmentWith, ROOT, runInstaller, say } from './tools.mjs';

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

/** npm's record of what it installed, written when an install succeeds. */
const INSTALLED = join('node_modules', '.package-lock.json');

/** Whether node_modules holds what the lock file asks for, whoever installed it. */
export function dependenciesAreCurrent(root = ROOT) {
  const wanted = readPackages(join(root, 'package-lock.json'));
  const installed = readPackages(join(root, INSTALLED));
  if (!wanted || !installed) return false;
  return Object.entries(wanted).every(([path, { version, optional }]) => {
    // Optional packages are builds for one platform each, so most are rightly absent.
    return path === '' || (installed[path] ? installed[path].version === version : optional);
  });
}

/** @param {string} node */
export function installDependencies(node) {
  say('Installing dependencies...');
  // npm runs under Node 24 because it leaves out optional builds that ask for a newer Node than its own. It looks for
  // the machine's settings (registry, proxy, certificates) beside the Node that runs it, so it is told where they are.
  const env = environmentWith(node);
  env.npm_config_globalconfig ??= execSync('npm config get globalconfig', { encoding: 'utf8' }).trim();
  // `npm ci` empties node_modules first, which would break a crawl that is running from it.
  const command = existsSync(join(ROOT, INSTALLED)) ? ['install', '--no-save'] : ['ci'];
  if (!runInstaller('npm', [...command, '--include=dev', '--include=optional'], { env })) {
    throw new Error('could not install the dependencies: mend what npm reports above and try again');
  }
}

/**
 * @param {string} file
 * @returns {Packages | undefined}
 */
function readPackages(file) {
  try {
    return JSON.parse(readFileSync(file, 'utf8')).packages;
  } catch {
    return undefined;
  }
}
