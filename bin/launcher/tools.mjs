import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const TOOLS = join(ROOT, '.tools');
export const ON_WINDOWS = process.platform === 'win32';

const INSTALL_TIMEOUT_MS = 15 * 60_000;
const LOCK_POLL_MS = 250;

/**
 * Stdout belongs to the program that is launched.
 * @param {string} line
 */
export function say(line) {
  process.stderr.write(`${line}\n`);
}

/**
 * @param {string} node
 * @returns {NodeJS.ProcessEnv} The environment, with this Node first on PATH.
 */
export function environmentWith(node) {
  // Windows spells it Path, and a copy of the environment is no longer blind to case.
  const name = Object.keys(process.env).find((key) => key.toUpperCase() === 'PATH') ?? 'PATH';
  return { ...process.env, [name]: [dirname(node), process.env[name]].filter(Boolean).join(delimiter) };
}

/**
 * Runs an installer with all of its output on stderr.
 * @param {'npm' | 'micromamba'} command
 * @param {string[]} args
 * @param {{ cwd?: string, env?: NodeJS.ProcessEnv }} options
 * @returns {boolean} Whether it succeeded.
 */
export function runInstaller(command, args, options = {}) {
  /** @type {import('node:child_process').SpawnSyncOptions} */
  const settings = { cwd: ROOT, stdio: ['ignore', 2, 2], timeout: INSTALL_TIMEOUT_MS, ...options };
  if (command !== 'npm') return spawnSync(command, args, settings).status === 0;
  // On Windows npm is a batch file, which only a shell can start. No argument to it holds a path or a space.
  const line = ['npm', ...args, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'].join(' ');
  return spawnSync(line, { ...settings, shell: true }).status === 0;
}

/**
 * Two first commands at once would otherwise each delete what the other is installing.
 * @template T
 * @param {() => T} work
 * @returns {Promise<T>}
 */
export async function withSetupLock(work) {
  const lock = join(TOOLS, 'setup.lock');
  mkdirSync(TOOLS, { recursive: true });
  for (let attempt = 0; !take(lock); attempt++) {
    if (attempt === 1) say('Waiting for another command to finish setting up...');
    if (isAbandoned(lock)) rmSync(lock, { force: true });
    else await setTimeout(LOCK_POLL_MS);
  }
  try {
    return work();
  } finally {
    rmSync(lock, { force: true });
  }
}

/** @param {string} lock */
function take(lock) {
  try {
    writeFileSync(lock, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** @param {string} lock */
function isAbandoned(lock) {
  try {
    const holder = Number(readFileSync(lock, 'utf8'));
    if (holder > 0) process.kill(holder, 0);
    return Date.now() - statSync(lock).mtimeMs > INSTALL_TIMEOUT_MS;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/** @param {unknown} error */
function codeOf(error) {
  return /** @type {NodeJS.ErrnoException} */ (error).code;
}
