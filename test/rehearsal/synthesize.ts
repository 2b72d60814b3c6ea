import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { GossamerError } from '../../lib/errors.ts';
import type { Template } from './template.ts';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** What `cdk deploy` would upload. */
export interface Assembly {
  template: Template;
  /** The folder of each bundle, by the S3 key that the template knows it by. */
  codeFolders: Map<string, string>;
}

interface AssetManifest {
  files: Record<string, { source: { path: string }; destinations: Record<string, { objectKey: string }> }>;
}

/** Runs the CDK app as the CDK's command line does, with `context` on top of cdk.json's. */
export async function synthesize(
  outdir: string,
  context: Record<string, unknown> = {},
  signal?: AbortSignal,
): Promise<Assembly> {
  const settings = await readJson<{ app: string; context: object }>(join(ROOT, 'cdk.json'));
  const [, ...args] = settings.app.split(' ');
  const env = {
    ...process.env,
    CDK_OUTDIR: outdir,
    CDK_CONTEXT_JSON: JSON.stringify({ ...settings.context, ...context }),
  };
  try {
    await promisify(execFile)(process.execPath, args, { cwd: ROOT, env, signal });
  } catch (error) {
    const { code, stderr } = error as { code: unknown; stderr: string };
    // The app's exit code for a setting that it refuses.
    if (code === 2) throw new GossamerError('invalid', stderr.trim());
    throw error;
  }

  const { files } = await readJson<AssetManifest>(join(outdir, 'Gossamer.assets.json'));
  const codeFolders = new Map<string, string>();
  for (const { source, destinations } of Object.values(files)) {
    for (const { objectKey } of Object.values(destinations)) codeFolders.set(objectKey, join(outdir, source.path));
  }
  return { template: await readJson<Template>(join(outdir, 'Gossamer.template.json')), codeFolders };
}

async function readJson<Shape>(path: string): Promise<Shape> {
  return JSON.parse(await readFile(path, 'utf8'));
}
