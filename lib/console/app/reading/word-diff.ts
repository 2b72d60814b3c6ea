import { type Change, diffLines, diffWordsWithSpace } from 'diff';

/** Time grows with the square of the edits. Past this many, a stretch is shown as replaced whole, and the tab does not freeze. */
const MAX_EDITS = 1_000;
/** How much unchanged text stays on each side of a change. */
const CONTEXT_LENGTH = 200;

export interface Piece {
  kind: 'same' | 'added' | 'removed' | 'folded';
  text: string;
}

const pieceOf = ({ added, removed, value }: Change): Piece => ({
  kind: added ? 'added' : removed ? 'removed' : 'same',
  text: value,
});

function compare(by: typeof diffWordsWithSpace, before: string, after: string): Piece[] {
  const whole: Piece[] = [
    { kind: 'removed', text: before },
    { kind: 'added', text: after },
  ];
  return by(before, after, { maxEditLength: MAX_EDITS })?.map(pieceOf) ?? whole;
}

/** Lines first, so that words are compared only where lines differ. */
export function diffByWord(before: string, after: string): Piece[] {
  const lines = compare(diffLines, before, after);
  return lines.flatMap((piece, at) => {
    const next = lines[at + 1];
    if (piece.kind === 'removed' && next?.kind === 'added') return compare(diffWordsWithSpace, piece.text, next.text);
    return piece.kind === 'added' && lines[at - 1]?.kind === 'removed' ? [] : [piece];
  });
}

/** Marks the middle of each long unchanged stretch as `folded`, cutting between words. */
export function foldUnchanged(pieces: Piece[]): Piece[] {
  return pieces.flatMap((piece, at): Piece[] => {
    const { kind, text } = piece;
    if (kind !== 'same') return [piece];
    const start = at === 0 ? 0 : text.indexOf(' ', CONTEXT_LENGTH);
    const end = at === pieces.length - 1 ? text.length : text.lastIndexOf(' ', text.length - CONTEXT_LENGTH);
    if (start < 0 || end - start < CONTEXT_LENGTH) return [piece];
    return [
      { kind, text: text.slice(0, start) },
      { kind: 'folded', text: text.slice(start, end) },
      { kind, text: text.slice(end) },
    ];
  });
}
