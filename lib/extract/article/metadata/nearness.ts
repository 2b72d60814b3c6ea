import type { Span } from './scan.ts';

/** Some designs put the byline in a small margin box right below the headline. */
const BYLINE_BOX = { maxGapChars: 160, maxChars: 200 };

/** A wrapper with a class such as `has-sidebar` holds the headline too, and so is no aside. */
export function isAside({ aside }: Span, headline: Span | undefined): boolean {
  if (!aside || !headline) return aside !== undefined;
  if (aside.start <= headline.start) return aside.end < headline.end;
  const isBylineBox =
    aside.start - headline.end <= BYLINE_BOX.maxGapChars && aside.end - aside.start <= BYLINE_BOX.maxChars;
  return !(aside.isMargin && isBylineBox);
}

/** In characters of text. What stands above a headline belongs to it less often, and so counts as further away. */
export function distance(span: Span, headline: Span | undefined): number {
  if (!headline) return span.start;
  return span.start >= headline.start
    ? Math.max(0, span.start - headline.end)
    : 4 * Math.max(0, headline.start - span.end);
}

/** The spans outside asides, nearest to the headline first. */
export function around<T extends Span>(spans: T[], headline: Span | undefined, maxDistance: number): T[] {
  return spans
    .filter((span) => !isAside(span, headline) && distance(span, headline) <= maxDistance)
    .sort((a, b) => distance(a, headline) - distance(b, headline));
}
