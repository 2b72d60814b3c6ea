import { GossamerError } from '../errors.ts';

/** The version of everything stored. Raise it when an older release would misread or damage what this one writes. */
export const FORMAT_VERSION = 1;

export function checkFormat(found: number, place: string): void {
  if (found <= FORMAT_VERSION) return;
  throw new GossamerError(
    'storage',
    `${place} was written by a newer Gossamer (format ${found}; this one reads up to ${FORMAT_VERSION}) ` +
      'and is left as it is. Upgrade Gossamer.',
  );
}
