/** A small generator of random choices that gives the same ones for the same seed. */
export function seeded(seed) {
  let state = seed >>> 0;
  const fraction = () => {
    state = (state + 0x9e3779b9) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
  /** From `lo` to `hi`, both included. */
  const int = (lo, hi) => lo + Math.floor(fraction() * (hi - lo + 1));
  return { int, pick: (list) => list[int(0, list.length - 1)], chance: (p) => fraction() < p };
}
