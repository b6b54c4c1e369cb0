// An order of a wasm's functions in which each shares many byte runs with those just before it.

const [CODE_SECTION, FUNCTION_NAMES] = [10, 1];
const RUN = 6;
const GZIP_WINDOW = 30_000;

function bodiesOf(wasm) {
  const bytes = Buffer.from(wasm);
  let at = 8;
  const number = () => {
    const byte = bytes[at++];
    return byte < 128 ? byte : byte - 128 + 128 * number();
  };
  const sized = () => {
    const size = number();
    at += size;
    return bytes.subarray(at - size, at);
  };
  while (bytes[at++] !== CODE_SECTION) sized();
  number();
  return Array.from({ length: number() }, sized);
}

/** Greedily takes the function whose rarer runs were most lately seen, for its size. */
export function similarityOrder(wasm) {
  const bodies = bodiesOf(wasm);
  const runs = new Map();
  const runsOf = bodies.map((body) => {
    const values = new Set(Array.from({ length: Math.max(0, body.length - RUN) }, (_, at) => body.readUIntLE(at, RUN)));
    return [...values].map((value) => {
      if (!runs.has(value)) runs.set(value, { users: 0, seenAt: -GZIP_WINDOW });
      runs.get(value).users++;
      return runs.get(value);
    });
  });
  const left = bodies.map(({ length }, index) => ({
    index,
    length,
    shared: runsOf[index].filter(({ users }) => users > 1),
  }));
  const order = [];
  for (let written = 0; left.length > 0; ) {
    const worth = ({ users, seenAt }) =>
      written - seenAt < GZIP_WINDOW ? (written - seenAt < 2000 ? 1.5 : 1) / Math.sqrt(users) : 0;
    const scores = left.map(({ length, shared }) => shared.reduce((sum, run) => sum + worth(run), 0) / length ** 0.8);
    const [{ index, length, shared }] = left.splice(scores.indexOf(Math.max(...scores)), 1);
    order.push(index);
    written += length;
    for (const run of shared) run.seenAt = written;
  }
  return order;
}

/** The wasm with a name section whose names sort in that order, since binaryen reorders only by name. */
export function namedInOrder(wasm, order) {
  const number = (value) => (value < 128 ? [value] : [128 + (value % 128), ...number(value >> 7)]);
  const sized = (bytes) => [...number(bytes.length), ...bytes];
  const imported = WebAssembly.Module.imports(new WebAssembly.Module(wasm)).filter(
    ({ kind }) => kind === "function",
  ).length;
  const name = (index) => sized(Buffer.from(`f${String(order.indexOf(index)).padStart(6, "0")}`));
  const names = [
    ...number(order.length),
    ...order.flatMap((_, index) => [...number(imported + index), ...name(index)]),
  ];
  return Uint8Array.from([...wasm, 0, ...sized([...sized(Buffer.from("name")), FUNCTION_NAMES, ...sized(names)])]);
}
