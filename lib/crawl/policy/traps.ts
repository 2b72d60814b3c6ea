/**
 * Endless parts of a site. A count alone would cut honest pagination short, so a section is given up only when its
 * pages have stopped bringing new content, and then only those of its URLs that such a page led to.
 */
import { LRUCache } from 'lru-cache';
import type { LineHashes } from '../../reader/line-hashes.ts';
import type { LaneNotes } from '../../store/crawl/lanes.ts';
import type { PageRow } from '../../store/crawl/pages.ts';
import { pathAndQueryOf } from '../../web/url/normalise.ts';

/** How many pages of a section may bring nothing new, in a row. */
export const MAX_LOW_NOVELTY_STREAK = 25;

/** Fewer new letters than this are a date, a counter or a filter's name. */
const MIN_NEW_LETTERS = 20;
const MAX_NOTED_SECTIONS = 20;
const MAX_LINES_A_LANE = 100_000;
const MAX_LINES = 500_000;

const MAX_SAME_SEGMENTS = 3;
const MAX_SAME_NUMBERS = 7;
const MAX_SAME_PAIRS = 2;
const SEPARATOR = /[/?&;]|%(?:25)*(?:2F|3F|26)/i;

const CALENDAR_YEARS_AHEAD = 3;
const CALENDAR_MIN_DEPTH = 12;
const YEAR_AND_MONTH = /(?<!\d)(2\d{3})(?:[-/]|&m(?:onth)?=)(?:0?[1-9]|1[0-2])(?!\d)/;

/** A URL's first folder, with and without a query apart. Numbers do not tell sections apart. */
function sectionOf(url: string): string {
  const [, folder = '/', query = ''] = /^(\/[^/?]*\/)?[^?]*(\?)?/.exec(pathAndQueryOf(url)) ?? [];
  return folder.replace(/\d+/g, '0').slice(0, 30) + query;
}

/** The most by which any segment, or any two in a row, repeats more often than honest URLs do. */
function excessRepeats(url: string): number {
  const segments = pathAndQueryOf(url).split(SEPARATOR).filter(Boolean);
  const excess = new Map<string, number>();
  const count = (key: string, allowed: number): unknown => excess.set(key, (excess.get(key) ?? -allowed) + 1);
  for (const [i, segment] of segments.entries()) {
    const isNumber = /^\d+$/.test(segment);
    count(segment, isNumber ? MAX_SAME_NUMBERS : MAX_SAME_SEGMENTS);
    if (i > 0 && !isNumber && segment !== segments[i - 1]) count(`${segments[i - 1]}/${segment}`, MAX_SAME_PAIRS);
  }
  return Math.max(-Infinity, ...excess.values());
}

function isFarInACalendar({ url, parent = '', depth }: PageRow, now: number): boolean {
  if (depth < CALENDAR_MIN_DEPTH) return false;
  const shape = (address: string): string => address.replace(/\d+/g, '0');
  const year = Number(YEAR_AND_MONTH.exec(pathAndQueryOf(url))?.[1]);
  return year > new Date(now).getUTCFullYear() + CALENDAR_YEARS_AHEAD && shape(url) === shape(parent);
}

export const lowNoveltyStreak = (notes: LaneNotes, url: string): number => notes.dullRuns?.[sectionOf(url)] ?? 0;

/** Why a waiting page should not be asked for. A seed, and a page that has had content, are never taken for a trap. */
export function trapMessage(row: PageRow, notes: LaneNotes, now: number): string | undefined {
  const { url, parent } = row;
  if (row.depth === 0 || row.content || parent === undefined) return undefined;
  if (url.length > parent.length && excessRepeats(url) > 0 && excessRepeats(parent) >= 0) {
    return 'Its address grows by the same parts with each link, as a wrong relative link makes it do.';
  }
  if (isFarInACalendar(row, now)) return 'It is years ahead in a calendar whose pages lead on for ever.';
  if (!row.afterDull || lowNoveltyStreak(notes, url) < MAX_LOW_NOVELTY_STREAK) return undefined;
  return `The last ${MAX_LOW_NOVELTY_STREAK} pages like it brought nothing new, and one of those led to it, as in an endless calendar or filter.`;
}

/** Whether a page says anything that its lane's earlier pages did not. */
export type Novelty = (lane: string, lineHashes: LineHashes) => boolean;

/** Makes the memory of lines that lanes have seen, which is in the process alone. Forgetting makes pages look new, which prolongs a trap and never loses a page. */
export function createNovelty(): Novelty {
  const lanes = new LRUCache<string, { lines: Set<number> }>({
    maxSize: MAX_LINES,
    sizeCalculation: ({ lines }) => lines.size + 1,
  });
  return (lane, lineHashes) => {
    const lines = lanes.get(lane)?.lines ?? new Set();
    if (lines.size > MAX_LINES_A_LANE) lines.clear();
    let newLetters = 0;
    for (const [hash, letters] of lineHashes) {
      if (!lines.has(hash)) newLetters += letters;
      lines.add(hash);
    }
    // A new object, since the cache sizes an entry again only when its value changes.
    lanes.set(lane, { lines });
    return newLetters >= MIN_NEW_LETTERS;
  };
}

/**
 * Counts a page towards its section's low-novelty streak, or ends the streak. New content also speaks for the section that
 * led to it: a list of bare links has low novelty, and its articles do not.
 */
export function notePage(notes: LaneNotes, row: PageRow, isNew: boolean): void {
  if (isNew && !notes.dullRuns) return;
  const runs = { ...notes.dullRuns };
  if (isNew) for (const url of [row.url, row.parent ?? row.url]) delete runs[sectionOf(url)];
  else runs[sectionOf(row.url)] = lowNoveltyStreak(notes, row.url) + 1;
  const longest = Object.entries(runs).sort(([, a], [, b]) => b - a);
  // The newest entry sorts last among equals, so it is the one before it that makes room.
  if (longest.length > MAX_NOTED_SECTIONS) longest.splice(-2, 1);
  notes.dullRuns = longest.length > 0 ? Object.fromEntries(longest) : undefined;
}
