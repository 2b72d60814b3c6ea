import { createReadStream } from 'node:fs';
import { open, readdir, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { BlobPage, Blobs, ByteRange } from '../blobs.ts';
import { checkedBlobs } from '../checked.ts';
import { checkCount, MIN_JOINED_BYTES } from '../limits.ts';
import { prepareTempFolder, removeFile, unlessMissing, writeAtomically } from './files.ts';
import { storageError } from './storage-error.ts';

/** Windows takes these names for devices, and drops a final dot. They are stored between two `%`, which no key has. */
const UNPORTABLE_NAME = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|\.$/;
/** Finder's `.DS_Store` and the like are no blobs. */
const BLOB_NAME = /^[a-z0-9._=%-]+$/;

/** A blob is the file `blobs/KEY`. So, unlike on S3, one key cannot also be the folder of another. */
export function createFileBlobs(folder: string): Blobs {
  const root = resolve(folder, 'blobs');
  const tempFolder = resolve(folder, 'incoming');
  let prepared = false;

  function pathOf(key: string): string {
    return join(root, ...key.split('/').map((name) => (UNPORTABLE_NAME.test(name) ? `%${name}%` : name)));
  }

  async function put(key: string, bytes: Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
    if (!prepared) await prepareTempFolder(tempFolder);
    prepared = true;
    await writeAtomically(pathOf(key), bytes, tempFolder);
  }

  async function* bytesOf(keys: string[]): AsyncGenerator<Uint8Array> {
    for (const [i, path] of keys.map(pathOf).entries()) {
      checkCount("A joined blob's size", (await stat(path)).size, i < keys.length - 1 ? MIN_JOINED_BYTES : 1);
      yield* createReadStream(path);
    }
  }

  async function* keysUnder(prefix: string, after: string): AsyncGenerator<string> {
    const entries = (await unlessMissing(readdir(pathOf(prefix), { withFileTypes: true }))) ?? [];
    // With its slash, a folder sorts just where the keys in it do.
    const paths = entries
      .filter(({ name }) => BLOB_NAME.test(name))
      .map((entry) => prefix + entry.name.replaceAll('%', '') + (entry.isDirectory() ? '/' : ''));
    for (const path of paths.sort()) {
      if (!path.endsWith('/')) {
        if (path > after) yield path;
      } else if (path > after || after.startsWith(path)) yield* keysUnder(path, after);
    }
  }

  async function list(prefix: string, after: string, limit: number): Promise<BlobPage> {
    const keys: string[] = [];
    for await (const key of keysUnder(prefix, after)) {
      if (keys.length === limit) return { keys, next: keys.at(-1) };
      keys.push(key);
    }
    return { keys };
  }

  async function remove(keys: string[]): Promise<void> {
    for (const key of keys) await removeFile(pathOf(key), root);
  }

  function fail(error: unknown): never {
    throw storageError(error, folder);
  }

  return checkedBlobs({
    put: (key, bytes) => put(key, bytes).catch(fail),
    get: (key, range) => unlessMissing(readRange(pathOf(key), range)).catch(fail),
    list: (prefix, { after = '', limit }) => list(prefix, after, limit).catch(fail),
    delete: (keys) => remove(keys).catch(fail),
    join: ({ key, sources }) => put(key, bytesOf(sources)).then(() => undefined, fail),
  });
}

async function readRange(path: string, range?: ByteRange): Promise<Buffer | undefined> {
  const file = await open(path, 'r');
  try {
    if (!range) return await file.readFile();
    const stats = await file.stat();
    if (!stats.isFile()) return undefined;
    const buffer = Buffer.alloc(Math.max(0, Math.min(range.length, stats.size - range.offset)));
    const { bytesRead } = await file.read(buffer, 0, buffer.length, range.offset);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}
