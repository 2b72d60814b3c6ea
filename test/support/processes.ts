import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

export interface Ended {
  code: number | null;
  signal: string | null;
  stdout: string;
  stderr: string;
}

export interface Started {
  child: ChildProcess;
  output: { stdout: string; stderr: string };
  /** Resolves when the process and every process that shares its output have ended. */
  ended: Promise<Ended>;
  /** To its whole process group, as a terminal sends Ctrl-C. */
  signalGroup(signal: NodeJS.Signals): void;
}

export function until<T>(probe: () => T | Promise<T>): Promise<NonNullable<T>> {
  return vi.waitUntil(probe, { timeout: 40_000, interval: 25 }) as Promise<NonNullable<T>>;
}

/** Removed when the test ends. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'gossamer-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** Killed when the test ends. It sees none of the tester's own Gossamer settings. */
export function startProcess(
  [command = '', ...args]: string[],
  { cwd = ROOT, env = {} }: { cwd?: string; env?: NodeJS.ProcessEnv } = {},
): Started {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(GOSSAMER_|FORCE_COLOR)/.test(name));
  const child = spawn(command, args, { cwd, detached: true, env: { ...Object.fromEntries(inherited), ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      output[name] += text;
    });
  }
  let running = true;
  const ended = once(child, 'close').then(([code, signal]) => {
    running = false;
    return { code, signal, ...output };
  });
  const signalGroup = (signal: NodeJS.Signals): void => void process.kill(-Number(child.pid), signal);
  onTestFinished(async () => {
    if (running) signalGroup('SIGKILL');
    await ended;
  });
  return { child, output, ended, signalGroup };
}
