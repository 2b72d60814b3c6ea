const MAX_TYPED_LENGTH = 64;

/** The known name that a typed one most likely stands for: a slip of the finger, another casing, or a part of it. */
export function closestName(typed: string, known: string[]): string | undefined {
  if (typed.length > MAX_TYPED_LENGTH) return undefined;
  const bare = (name: string): string => name.toLowerCase().replace(/[_-]/g, '');
  const word = bare(typed);
  const [nearest] = known
    .map((name) => ({ name, edits: editDistance(word, bare(name)) }))
    .sort((a, b) => a.edits - b.edits);
  if (nearest && nearest.edits <= Math.min(2, word.length / 2)) return nearest.name;
  const stem = word.replace(/s$/, '');
  return stem.length < 3 ? undefined : known.find((name) => bare(name).includes(stem));
}

function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let line = 0; line < a.length; line++) {
    const above = row;
    let left = line + 1;
    row = above.map((up, column) => {
      if (column > 0) left = Math.min(left + 1, up + 1, (above[column - 1] ?? 0) + (a[line] === b[column - 1] ? 0 : 1));
      return left;
    });
  }
  return row[b.length] ?? 0;
}
