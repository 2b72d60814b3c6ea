/** What a page says, boiled down so that "nothing new" can be told from "the same but for a date or a filter's name". */
import { crc32 } from 'node:zlib';

/** For each of a sample of lines: its hash, and how many letters it has to say. */
export type Gist = [hash: number, letters: number][];

const MAX_LINES = 100;

/** A longer line is prose, in which an echoed word matters little. It is not worth splitting. */
const MAX_SPLIT_LINE = 160;

const WORD = /[\p{L}\p{N}]+/gu;
const DATE_PART =
  /^(?:\d\d?(?:st|nd|rd|th|am|pm)?|(?:1[89]|2\d)\d\d|(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|nov|dec)(?:ember)?|oct(?:ober)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)$/;

export function gistOf(text: string, url: string): Gist {
  const echoed = new Set(url.toLowerCase().match(WORD));
  const lines = text.split('\n').filter(Boolean);
  const stride = Math.max(1, lines.length / MAX_LINES);
  const gist: Gist = [];
  for (let at = 0; at < lines.length; at += stride) {
    let line = lines[Math.floor(at)] as string;
    if (line.length <= MAX_SPLIT_LINE) {
      const words = line.toLowerCase().match(WORD) ?? [];
      line = words
        .filter((word) => !echoed.has(word) && !DATE_PART.test(word))
        .sort()
        .join('');
    }
    // Thirty bits are a small integer to V8, which a Set holds without boxing.
    if (line) gist.push([crc32(line) >>> 2, line.length]);
  }
  return gist;
}
