import { existsSync, readFileSync } from 'node:fs';

/** By file name. */
export type ConsoleFiles = Record<string, { body: string; type: string }>;

/** A bundle has the console in a file of this name beside it. */
export const PREBUILT_CONSOLE = 'console.json';

export async function loadConsole(): Promise<ConsoleFiles> {
  const prebuilt = new URL(PREBUILT_CONSOLE, import.meta.url);
  if (existsSync(prebuilt)) return JSON.parse(readFileSync(prebuilt, 'utf8'));
  // A bundler cannot follow a computed name, which keeps esbuild out of the bundles.
  const builder: typeof import('./build.ts') = await import(new URL('build.ts', import.meta.url).href);
  return builder.buildConsole();
}
