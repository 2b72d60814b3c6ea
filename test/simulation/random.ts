/** A seeded generator (mulberry32): one seed gives one history. */
export function createRandom(seed: number) {
  let state = Math.imul(seed, 0x9e3779b1) >>> 0;
  function next() {
    state = (state + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }
  const int = (min: number, max: number) => min + Math.floor(next() * (max - min + 1));
  const hex = () => int(0, 0xffffffff).toString(16).padStart(8, '0');
  return {
    int,
    chance: (probability: number) => next() < probability,
    pick: <T>(choices: readonly T[]) => choices[int(0, choices.length - 1)] as T,
    token: () => hex() + hex(),
  };
}

export type Random = ReturnType<typeof createRandom>;
