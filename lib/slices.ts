/** A page has the same few tag names and words thousands of times. Making a string of each, to look it up, costs more than all else. */

const MAX_KEPT_LENGTH = 64;

/** Gives `compute(source.slice(start, end))`. */
export type SliceReader<Result = string> = (source: string, start: number, end: number) => Result;

/** V8's one copy of a property name. It compares by identity, and unlike a substring does not keep its page in memory. */
export function interned(text: string): string {
  const holder = Object.create(null);
  holder[text] = true;
  return Object.keys(holder)[0] as string;
}

/** Remembers up to `2 ** bits` results. A slice takes the place of the last one that had its hash. */
export function rememberSlices<Result>(bits: number, compute: (slice: string) => Result): SliceReader<Result> {
  const slices: string[] = new Array(2 ** bits).fill('');
  const results: Result[] = new Array(2 ** bits).fill(compute(''));
  return (source, start, end) => {
    const length = end - start;
    if (length > MAX_KEPT_LENGTH) return compute(source.slice(start, end));
    let hash = 0;
    for (let at = start; at < end; at++) hash = Math.imul(hash ^ source.charCodeAt(at), 0x9e3779b1);
    const slot = hash >>> (32 - bits);
    const known = slices[slot] as string;
    let isKnown = known.length === length;
    for (let at = 0; isKnown && at < length; at++) isKnown = known.charCodeAt(at) === source.charCodeAt(start + at);
    if (!isKnown) {
      // A copy, since V8 keeps a longer substring as a view of the whole source.
      const slice = ` ${source.slice(start, end)}`.slice(1);
      results[slot] = compute(slice);
      slices[slot] = slice;
    }
    return results[slot] as Result;
  };
}
