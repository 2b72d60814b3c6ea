import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../../lib/errors.ts';

const TOOLS = join(import.meta.dirname, '..', '..', '.tools');

interface CondaPackage {
  name: string;
  version: string;
  /** How to do without an install, as the start of a sentence. */
  otherwise: string;
  /** Folders that the program needs and its package lacks. */
  emptyFolders?: string[];
}

/** Installs a package of conda-forge into `.tools`, once, and gives its folder. */
export async function installFromConda({ name, version, otherwise, emptyFolders = [] }: CondaPackage): Promise<string> {
  const prefix = join(TOOLS, `${name}-${version}`);
  if (existsSync(prefix)) return prefix;
  await mkdir(TOOLS, { recursive: true });
  // Renamed into place once whole, so that neither a rival nor a successor meets half an install.
  const staging = await mkdtemp(`${prefix}-partial-`);
  const staged = join(staging, 'prefix');
  try {
    await promisify(execFile)('micromamba', ['create', '-qy', '-p', staged, '-c', 'conda-forge', `${name}=${version}`]);
    for (const folder of emptyFolders) await mkdir(join(staged, folder), { recursive: true });
    await rename(staged, prefix);
  } catch (error) {
    if (existsSync(prefix)) return prefix;
    throw new Error(
      `${name} could not be installed (${messageOf(error).replace(/\s+/g, ' ').slice(0, 400)}). ${otherwise}, ` +
        'or put micromamba on PATH (https://mamba.readthedocs.io) to have one installed from conda-forge.',
      { cause: error },
    );
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
  return prefix;
}
