/** Writing and removing files so that neither a crash nor another process ever shows half of one. */

import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, rmdir, stat, unlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from './storage-error.ts';

/** A temporary file this old belongs to a writer that died. */
const STALE_TEMP_MS = 10 * 60_000;
const MAX_MOVE_TRIES = 10;

export async function writeAtomically(
  file: string,
  bytes: Uint8Array | AsyncIterable<Uint8Array>,
  tempFolder: string,
): Promise<void> {
  const temp = join(tempFolder, `${randomUUID()}.tmp`);
  try {
    await writeFile(temp, bytes, { flush: true });
    await moveIntoPlace(temp, file);
  } catch (error) {
    await rm(temp, { force: true });
    throw error;
  }
}

export async function prepareTempFolder(tempFolder: string): Promise<void> {
  await mkdir(tempFolder, { recursive: true });
  for (const name of await readdir(tempFolder)) {
    // The folder may be the user's own, so only names that `writeAtomically` makes are touched.
    if (!/^[0-9a-f-]{36}\.tmp$/.test(name)) continue;
    const temp = join(tempFolder, name);
    const stats = await unlessMissing(stat(temp));
    if (stats && Date.now() - stats.mtimeMs > STALE_TEMP_MS) await rm(temp, { force: true });
  }
}

/** Also removes the folders below `root` that this leaves empty. */
export async function removeFile(file: string, root: string): Promise<void> {
  if (!(await unlessMissing(stat(file)))?.isFile()) return;
  await unlessMissing(unlink(file));
  try {
    for (let folder = dirname(file); folder !== root; folder = dirname(folder)) await rmdir(folder);
  } catch {
    // Not empty, or another process removed it first.
  }
}

export async function unlessMissing<T>(attempt: Promise<T>): Promise<T | undefined> {
  try {
    return await attempt;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(String(codeOf(error)))) return undefined;
    throw error;
  }
}

async function moveIntoPlace(temp: string, file: string): Promise<void> {
  const parent = dirname(file);
  for (let tries = 1; ; tries++) {
    try {
      const firstMade = await mkdir(parent, { recursive: true });
      await rename(temp, file);
      return await syncFolders(parent, firstMade ? dirname(firstMade) : parent);
    } catch (error) {
      // `removeFile` may take the folder away while it is still empty.
      if (codeOf(error) !== 'ENOENT' || tries === MAX_MOVE_TRIES) throw error;
    }
  }
}

/** A new name survives a power cut only once its folder is synced. Windows has no such call. */
async function syncFolders(deepest: string, highest: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = await unlessMissing(open(deepest, 'r'));
  await folder?.sync().finally(() => folder.close());
  if (deepest.length > highest.length) await syncFolders(dirname(deepest), highest);
}
