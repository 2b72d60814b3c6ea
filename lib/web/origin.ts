import { parseSeed } from './url.ts';

/** Takes a URL as people type it. Undefined where it is none, with no complaint that might quote a secret. */
export function tryParseSeed(typed: string): URL | undefined {
  try {
    return new URL(parseSeed(typed));
  } catch {
    return undefined;
  }
}

/** A path is refused, since dropping it would send a secret to more of the host than was meant. */
export function originOf(typed: string): string | undefined {
  const url = tryParseSeed(typed);
  return url && url.href === `${url.origin}/` ? url.origin : undefined;
}
