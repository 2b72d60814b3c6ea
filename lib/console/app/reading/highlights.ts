export interface Stretch {
  text: string;
  marked: boolean;
}

/** Ranges that overlap or come out of order never repeat or drop text. */
export function splitByHighlights(text: string, ranges: [number, number][]): Stretch[] {
  const stretches: Stretch[] = [];
  let at = 0;
  for (const [from, to] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const start = Math.max(at, from);
    if (to <= start) continue;
    stretches.push({ text: text.slice(at, start), marked: false }, { text: text.slice(start, to), marked: true });
    at = to;
  }
  return [...stretches, { text: text.slice(at), marked: false }].filter((stretch) => stretch.text);
}
