import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { MAX_REQUEST_BYTES } from '../api/limits.ts';
import { messageOf } from '../errors.ts';
import { parseSeed } from '../web/url.ts';
import { usageError } from './options.ts';

const FILE_TROUBLES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'you may not read it',
};

/** One URL a line. Blank lines and lines that start with `#` are passed over. */
export async function readSeeds(file: string): Promise<string[]> {
  const bytes = await buffer(createReadStream(file, { end: MAX_REQUEST_BYTES })).catch((error) => {
    throw usageError(`Cannot read --seeds ${file}: ${FILE_TROUBLES[error.code] ?? messageOf(error)}`);
  });
  if (bytes.length > MAX_REQUEST_BYTES)
    throw usageError(`--seeds ${file} is over ${MAX_REQUEST_BYTES} bytes: split it`);
  if (bytes.includes(0)) throw usageError(`--seeds ${file} is not UTF-8 text: save it as that, with one URL a line`);

  // TextDecoder drops a byte order mark.
  const lines = new TextDecoder().decode(bytes).split(/\r\n|\r|\n/);
  const seeds = lines.flatMap((line, at) => {
    if (/^\s*(#|$)/.test(line)) return [];
    try {
      return parseSeed(line);
    } catch (error) {
      throw usageError(`--seeds ${file}, line ${at + 1}: ${messageOf(error)}`);
    }
  });
  if (seeds.length === 0) throw usageError(`--seeds ${file} has no URL in it: put one on each line`);
  return seeds;
}
