import type { Refusal } from './page.ts';

/** Ends a reading from deep within a parser. `extractDocument` returns it as a `Refusal`. */
export class RefusalError extends Error {
  readonly refused: Refusal['refused'];

  constructor(refused: Refusal['refused'], message: string) {
    super(message);
    this.refused = refused;
  }
}

export function tooLarge(subject: string, limit: number, units: string): RefusalError {
  return new RefusalError(
    'too_large',
    `The ${subject} has more than the limit of ${limit.toLocaleString('en')} ${units}.`,
  );
}
