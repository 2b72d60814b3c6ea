import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openAwsBackend } from '../../lib/backend/aws/open.ts';
import type { Backend } from '../../lib/backend/backend.ts';
import { openEmbeddedBackend } from '../../lib/backend/embedded/open.ts';
import { createResources, startLocalAws } from './local-aws.ts';

/** An empty folder that goes when the current test ends. */
export function tempFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'gossamer-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function closedAfterTest(backend: Backend): Backend {
  onTestFinished(() => backend.close());
  return backend;
}

/** The variables of an empty AWS backend whose servers stop when the current test ends. */
export async function localAwsEnv(): Promise<Record<string, string>> {
  const aws = await startLocalAws();
  onTestFinished(() => aws.stop());
  return { ...aws.env, ...(await createResources(aws)) };
}

/** For `describe.each`. `open` gives an empty backend that lasts for the current test. */
export const BACKENDS: { name: string; open(): Promise<Backend> }[] = [
  { name: 'embedded', open: async () => closedAfterTest(openEmbeddedBackend(tempFolder())) },
  { name: 'AWS', open: async () => closedAfterTest(openAwsBackend(await localAwsEnv())) },
];
