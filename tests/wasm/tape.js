// The tape's layout, written down a second time as plainly as it can be.
const [NULL, BOOL, NUMBER, STRING, LIST, MAP] = [0, 1, 2, 3, 4, 5];
const NO_PARENT = 0x0fffffff;

export function write(memory, values, reserve) {
  const [cells, strings] = [[], []];
  const add = (value, key, parent) => {
    const cell = { key, parent, tag: NULL };
    const self = cells.push(cell) - 1;
    if (typeof value === "number") Object.assign(cell, { tag: NUMBER, number: value });
    else if (typeof value === "string") Object.assign(cell, { tag: STRING, low: strings.push(value) - 1 });
    else if (value !== null) {
      const [isList, entries] = [Array.isArray(value), Object.entries(value)];
      for (const [name, child] of entries) add(child, isList ? Number(name) : strings.push(name) - 1, self);
      Object.assign(cell, { tag: isList ? LIST : MAP, low: cells.length, high: entries.length });
    }
  };
  for (const value of values) add(value, 0, NO_PARENT);

  const text = new TextEncoder().encode(strings.map((string) => `${string} `).join(""));
  const [cellsAt, textAt, endsAt] = [cells.length, text.length, strings.length].map((size, part) =>
    reserve(part, size),
  );
  new Uint8Array(memory.buffer).set(text, textAt);
  new Uint32Array(memory.buffer, endsAt).set(strings.map((_, index) => strings.slice(0, index + 1).join(" ").length));
  cells.forEach(({ tag, number, low = 0, high = 0, key, parent }, index) => {
    new Uint32Array(memory.buffer, cellsAt + 16 * index).set([low, high, key, parent * 16 + tag]);
    if (tag === NUMBER) new Float64Array(memory.buffer, cellsAt + 16 * index)[0] = number;
  });
}

export function read({ buffer }, header) {
  const [cellsAt, , textAt, textSize, endsAt, endsSize, , , orderAt, orderSize] = new Uint32Array(buffer, header, 12);
  const text = new TextDecoder().decode(new Uint8Array(buffer, textAt, textSize));
  const strings = [...new Uint32Array(buffer, endsAt, endsSize)].map((end, index, ends) =>
    text.slice(ends[index - 1], end),
  );
  const constant = (place) => new TextDecoder().decode(new Uint8Array(buffer, place >> 9, place % 512));
  const string = (id) => strings[id] ?? (id >= 2 ** 31 ? constant(~id) : undefined);
  let next = cellsAt;
  const entry = () => {
    const [[low, high, key, link], [number]] = [new Uint32Array(buffer, next, 4), new Float64Array(buffer, next, 1)];
    next += 16;
    const children = () => Array.from({ length: high }, entry);
    const readers = {
      [NULL]: () => null,
      [BOOL]: () => low === 1,
      [NUMBER]: () => number,
      [STRING]: () => string(low),
      [LIST]: () => children().map(([, value]) => value),
      [MAP]: () => Object.fromEntries(children()),
    };
    return [string(key), readers[link % 16]()];
  };
  // A report follows the parts of its problems.
  entry();
  return { tape: entry()[1], order: [...new Uint32Array(buffer, orderAt, orderSize)] };
}
