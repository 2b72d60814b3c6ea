/** A file that grows a step at a time, as blobs that can be joined. */
import type { Blobs } from '../backend/blobs.ts';
import { MAX_JOINED_BLOBS } from '../backend/limits.ts';
import { GossamerError } from '../errors.ts';
import { readWholeBlob } from '../store/blobs.ts';
import type { Parts, Sizes } from './records.ts';

/** Parts grow by their first size after every so many, so that a large export fits and a small one needs little memory. */
const PARTS_OF_ONE_SIZE = 2_000;

export const NO_PARTS: Parts = { names: [], bytes: 0, lastBytes: 0 };

export class TooLarge extends GossamerError {
  constructor(bytes: number) {
    super('invalid', `The file cannot grow past ${bytes} bytes. Export fewer pages, or only the changes since a run.`);
  }
}

export interface Appender {
  add(bytes: Buffer): void;
  /** Of the whole file. */
  bytes(): number;
  isFull(): boolean;
  save(name: string): Promise<Parts>;
}

/** Only the last part may be small, so one that is not full is replaced by a copy with the new bytes at its end. */
export function appendTo(blobs: Blobs, folder: string, parts: Parts, { partBytes }: Sizes): Appender {
  const fullBytes = partBytes * Math.max(1, Math.ceil(parts.names.length / PARTS_OF_ONE_SIZE));
  const open = parts.lastBytes < fullBytes ? parts.names.at(-1) : undefined;
  const openBytes = open ? parts.lastBytes : 0;
  const added: Buffer[] = [];
  let addedBytes = 0;
  return {
    add(bytes) {
      added.push(bytes);
      addedBytes += bytes.length;
    },
    bytes: () => parts.bytes + addedBytes,
    isFull: () => openBytes + addedBytes >= fullBytes,
    async save(name) {
      if (addedBytes === 0) return parts;
      const names = [...(open ? parts.names.slice(0, -1) : parts.names), name];
      if (names.length > MAX_JOINED_BLOBS) throw new TooLarge(parts.bytes);
      const start = open ? [await readWholeBlob(blobs, folder + open)] : [];
      await blobs.put(folder + name, Buffer.concat([...start, ...added]));
      return { names, bytes: parts.bytes + addedBytes, lastBytes: openBytes + addedBytes };
    },
  };
}
