/** Unpacks an export's own ZIP as it arrives, one file in memory at a time. */
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { crc32, inflateRawSync } from 'node:zlib';
import { GossamerError } from '../errors.ts';
import { SIGNATURES } from './formats/zip.ts';

/** Where a file's header has its numbers. */
const AT = { crc: 14, packedBytes: 18, nameBytes: 26, extraBytes: 28, name: 30 };
/** Most files are small, and each leaves its last chunk as garbage. */
const CHUNK_BYTES = 4096;
const MAX_FILE_BYTES = 256 * 1024 * 1024;
/** The archive may come from any server, and must not name a place outside the folder. */
const SAFE_NAME = /^(?:\w[\w.-]*\/)+\w[\w-]*\.md$/;

const damaged = (what: string): GossamerError =>
  new GossamerError('storage', `The archive is damaged: ${what}. Export again.`);

/** Gives a function that takes the next so many bytes. */
function readerOf(chunks: AsyncIterator<Uint8Array>): (count: number) => Promise<Buffer> {
  let held: Buffer = Buffer.alloc(0);
  return async (count) => {
    const gathered: Uint8Array[] = [held];
    for (let bytes = held.length; bytes < count; ) {
      const { done, value } = await chunks.next();
      if (done) throw damaged('it ends too soon');
      gathered.push(value);
      bytes += value.length;
    }
    const all = gathered.length > 1 ? Buffer.concat(gathered) : held;
    held = all.subarray(count);
    return all.subarray(0, count);
  };
}

export async function unpackZip(archive: AsyncIterable<Uint8Array>, folder: string): Promise<void> {
  const chunks = archive[Symbol.asyncIterator]();
  const take = readerOf(chunks);
  for (let mark = await take(4); mark.readUInt32LE() !== SIGNATURES.directory; mark = await take(4)) {
    if (mark.readUInt32LE() === SIGNATURES.end) break;
    const header = Buffer.concat([mark, await take(AT.name - mark.length)]);
    const name = String(await take(header.readUInt16LE(AT.nameBytes)));
    const packedBytes = header.readUInt32LE(AT.packedBytes);
    const isSound = mark.readUInt32LE() === SIGNATURES.file && SAFE_NAME.test(name) && packedBytes <= MAX_FILE_BYTES;
    if (!isSound) throw damaged(`${JSON.stringify(name.slice(0, 100))} is not a file of an export`);
    await take(header.readUInt16LE(AT.extraBytes));
    const bytes = inflateRawSync(await take(packedBytes), { maxOutputLength: MAX_FILE_BYTES, chunkSize: CHUNK_BYTES });
    if (crc32(bytes) !== header.readUInt32LE(AT.crc)) throw damaged(`${name} fails its checksum`);
    const path = join(folder, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, bytes);
  }
  await chunks.return?.();
}
