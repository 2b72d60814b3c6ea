import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { environmentWith, say, TOOLS } from './tools.mjs';

/** @type {NodeJS.Signals[]} */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const PARENT_POLL_MS = 500;

/**
 * Runs the file and ends as it ends.
 * @param {string} node
 * @param {string} file
 * @param {string[]} args
 */
export function supervise(node, file, args) {
  if (!existsSync(file)) throw new Error(`there is no file ${file} to run`);
  const entry = fileURLToPath(new URL('child.mjs', import.meta.url));
  const child = spawn(node, ['--disable-warning=ExperimentalWarning', entry, resolve(file), ...args], {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { NODE_COMPILE_CACHE: join(TOOLS, 'compile-cache'), ...environmentWith(node) },
  });

  // Only the child can tell whether a signal reached it too, so it gets word of the signal and not a second one.
  let relayed = false;
  /** @param {NodeJS.Signals} signal */
  const relay = (signal) => {
    relayed = true;
    child.send(signal, () => {});
  };
  for (const signal of STOP_SIGNALS) process.on(signal, relay);
  if (process.env.npm_lifecycle_event) whenOrphaned(() => relayed || relay('SIGTERM'));

  child.on('error', (error) => {
    say(`error: could not start ${node}: ${error.message}`);
    process.exit(1);
  });
  child.on('exit', (code, signal) => {
    if (!signal) process.exit(code);
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
    process.exit(128 + constants.signals[signal]);
  });
}

/**
 * npm passes SIGTERM to the shell that it runs a script in, and some shells die of it without passing it on.
 * @param {() => void} act
 */
function whenOrphaned(act) {
  const parent = process.ppid;
  const timer = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(timer);
    act();
  }, PARENT_POLL_MS).unref();
}
