import type { SearchHit } from '../search-index.ts';
import { isStopTerm, type Phrase } from './sought.ts';
import { tokensOf } from './terms.ts';

/** In UTF-16 units, apart from the ellipses. */
export const MAX_SNIPPET_LENGTH = 240;
const LEAD_LENGTH = 60;
/** How far a cut may move to fall between words. */
const CUT_SLACK = 20;
const MAX_MATCHES_A_PHRASE = 500;

interface Match {
  phrase: number;
  start: number;
  end: number;
}

function findMatches(text: string, phrases: Phrase[]): Match[] {
  const tokens = tokensOf(text);
  return phrases
    .flatMap(({ terms }, phrase) => {
      const matches: Match[] = [];
      for (let at = 0; at < tokens.length && matches.length < MAX_MATCHES_A_PHRASE; at++) {
        const first = tokens[at];
        if (!first || first.term !== terms[0]) continue;
        const last = tokens[at + terms.length - 1];
        if (last && terms.every((term, step) => tokens[at + step]?.term === term)) {
          matches.push({ phrase, start: first.start, end: last.end });
        }
      }
      return matches;
    })
    .sort((a, b) => a.start - b.start);
}

/** Where the first passage with the most different phrases begins. */
function bestPassage(matches: Match[]): number {
  let best = { start: 0, count: 0 };
  for (const [index, { start }] of matches.entries()) {
    const seen = new Set<number>();
    for (let next = index; next < matches.length; next++) {
      const match = matches[next];
      if (!match || (next > index && match.end > start + MAX_SNIPPET_LENGTH - LEAD_LENGTH - CUT_SLACK)) break;
      seen.add(match.phrase);
    }
    if (seen.size > best.count) best = { start, count: seen.size };
  }
  return best.start;
}

/** The nearest place in `direction` that is between words, or at least between characters. */
function cutNear(text: string, at: number, direction: 1 | -1): number {
  if (at <= 0) return 0;
  if (at >= text.length) return text.length;
  for (let step = 0; step < CUT_SLACK; step++) {
    if (/\s/.test(text.charAt(at + step * direction))) return at + step * direction;
  }
  return /[\udc00-\udfff]/.test(text.charAt(at)) ? at + direction : at;
}

/** One line of a page's text, around its best passage; or its opening, where only the title or URL matched. */
export function makeSnippet(pageText: string, phrases: Phrase[]): Pick<SearchHit, 'snippet' | 'highlights'> {
  // Blank lines stay for now, as no phrase matches across one.
  const text = pageText.replace(/\s{2,}|[^\S ]/g, (space) => (space.includes('\n\n') ? '\n\n' : ' ')).trim();
  const telling = phrases.filter(({ terms }) => !terms.every(isStopTerm));
  let matches = findMatches(text, telling);
  if (matches.length === 0 && telling.length < phrases.length) matches = findMatches(text, phrases);

  const start = cutNear(text, Math.min(bestPassage(matches) - LEAD_LENGTH, text.length - MAX_SNIPPET_LENGTH), 1);
  const end = cutNear(text, start + MAX_SNIPPET_LENGTH, -1);
  const upTo = (at: number): string =>
    (start > 0 ? '…' : '') + text.slice(start, Math.min(at, end)).replace(/\s+/g, ' ').trimStart();

  const highlights: [number, number][] = [];
  for (const match of matches) {
    if (match.start < start || match.start >= end) continue;
    const [from, to] = [upTo(match.start).length, upTo(match.end).length];
    const previous = highlights.at(-1);
    if (previous && from <= previous[1]) previous[1] = Math.max(previous[1], to);
    else highlights.push([from, to]);
  }
  return { snippet: upTo(end) + (end < text.length ? '…' : ''), highlights };
}
