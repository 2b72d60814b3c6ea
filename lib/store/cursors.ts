import { GossamerError } from '../errors.ts';

/** A cursor is opaque to callers, and comes back from them: its text is used only if it has the given shape. */
export const encodeCursor = (position: string): string => Buffer.from(position).toString('base64url');

export function decodeCursor(cursor: string | undefined, shape: RegExp): string | undefined {
  if (cursor === undefined) return undefined;
  const position = Buffer.from(cursor, 'base64url').toString();
  if (shape.test(position)) return position;
  throw new GossamerError(
    'invalid',
    'cursor is not one that this list gave. Pass next_cursor as it came, or leave it out.',
  );
}
