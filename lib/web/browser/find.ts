/** Where a browser may be, best first. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';
import { packagedArchives } from './archives.ts';
import { type Executable, unpackChromium } from './unpack.ts';

type Env = Record<string, string | undefined>;

const UNIX_NAMES = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'microsoft-edge'];
const MAC_NAMES = ['Google Chrome', 'Chromium', 'Microsoft Edge'];
const WINDOWS_PATHS = [
  'Google/Chrome/Application/chrome.exe',
  'Chromium/Application/chrome.exe',
  'Microsoft/Edge/Application/msedge.exe',
];

export function usualPlaces(platform: NodeJS.Platform, env: Env): string[] {
  if (platform === 'win32') {
    const roots = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA];
    return WINDOWS_PATHS.flatMap((path) => roots.flatMap((root) => (root ? win32.join(root, path) : [])));
  }
  if (platform === 'darwin') {
    const roots = ['/Applications', posix.join(homedir(), 'Applications')];
    return MAC_NAMES.flatMap((name) => roots.map((root) => `${root}/${name}.app/Contents/MacOS/${name}`));
  }
  const roots = [...(env.PATH ?? '').split(':').filter(posix.isAbsolute), '/snap/bin'];
  return UNIX_NAMES.flatMap((name) => roots.map((root) => posix.join(root, name)));
}

/** Each is made ready only when its turn comes. A browser that the operator names is the only one tried. */
export function* candidates(env: Env, archives: string | undefined): Generator<() => Promise<Executable>> {
  const at = (path: string) => async (): Promise<Executable> => {
    if (!existsSync(path)) throw new Error(`${path} does not exist`);
    return { path, isShell: /headless.shell(\.exe)?$/.test(path) };
  };
  const named = env.GOSSAMER_CHROME?.trim();
  if (named) return yield at(named);
  if (process.platform === 'linux' && process.arch === 'x64')
    yield () => unpackChromium(archives ?? packagedArchives());
  // A function that brings its own browser has no other.
  if (!archives) yield* usualPlaces(process.platform, env).filter(existsSync).map(at);
}
