/**
 * `invalid`, `not_found` and `conflict` are the caller's to mend. `storage` (a full disk, a folder that cannot be
 * written, data of a newer format) and `unavailable` (a service that does not answer) are the operator's.
 */
export type ErrorCode = 'invalid' | 'not_found' | 'conflict' | 'storage' | 'unavailable';

/** A failure whose message is one line, fit to show to a user: it names the cause and the mend. */
export class GossamerError extends Error {
  override readonly name = 'GossamerError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
