import type { Document } from 'domhandler';
import { HEADINGS } from '../html/elements.ts';
import { wordsOf } from '../notices.ts';
import { type Box, closest, type Line, outlineOf } from './body-outline.ts';
import { findRoots, proseOf } from './body-root.ts';
import { storyLines } from './body-trim.ts';

export interface Body {
  /** A line for each block, and a tab between the cells of a row. */
  text: string;
  /** The page is a list of other pages, with or without a few words on each. */
  isListing: boolean;
}

const MIN_TEASERS = 3;
const MIN_TEASER_CHARS = 15;

export function readBody(document: Document, headline: string | null): Body {
  const outline = outlineOf(document);
  const { lines } = outline;
  const headlineAt = findHeadline(lines, headline);
  const story = storyLines(lines, findRoots(outline, headlineAt), headlineAt);
  return { text: joinLines(story), isListing: isListing(lines, story) };
}

/** Breadcrumbs, sticky bars and lists of stories repeat the headline, so a heading counts for more. */
function findHeadline(lines: Line[], headline: string | null): number {
  const wanted = wordsOf(headline ?? '');
  const ranks = lines.map(({ text, box, linkChars }): number => {
    const isSame = wanted !== '' && Math.abs(text.length - wanted.length) < 20 && wordsOf(text) === wanted;
    if (box.name === 'h1') return isSame ? 5 : linkChars === 0 ? 2 : 0;
    return isSame ? (HEADINGS.has(box.name) ? 4 : 1) : 0;
  });
  const top = ranks.reduce((most, rank) => Math.max(most, rank), 1);
  return ranks.indexOf(top);
}

function joinLines(lines: Line[]): string {
  const rowOf = (line: Line | undefined): Box | undefined =>
    line && /^t[dh]$/.test(line.box.name) && line.box.end - line.box.start === 1 ? line.box.parent : undefined;
  const parts = lines.map((line, index) => {
    const row = rowOf(line);
    return (row && row === rowOf(lines[index - 1]) ? '\t' : '\n') + line.text;
  });
  return parts.join('').slice(1);
}

/** A story has one long run of prose. A front has many short ones, each below a link. */
function isListing(lines: Line[], story: Line[]): boolean {
  const kept = new Set(story);
  let [teasers, run, longest] = [0, 0, 0];
  for (const line of lines) {
    if (line.linkChars > 0.8 * line.chars && line.chars >= MIN_TEASER_CHARS) {
      if (!closest(line.box, ({ part }) => part === 'clutter')) teasers++;
      run = 0;
    } else if (kept.has(line)) run += proseOf(line);
    longest = Math.max(longest, run);
  }
  return teasers >= MIN_TEASERS && longest < 400;
}
