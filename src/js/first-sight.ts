/** A test that passes each key only the first time that it is given. Keys in `known` never pass. */
export function firstSight<Key>(known: Iterable<Key> = []): (key: Key) => boolean {
  const seen = new Set(known);
  return (key) => seen.size < seen.add(key).size;
}
