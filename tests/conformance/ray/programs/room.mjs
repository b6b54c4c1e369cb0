/** More workers than this make a run slow. */
const MOST = 3;

/**
 * A rough account of what is free, which steers programs to the edge of fitting. It gives no verdict: only Ray does.
 */
export class Room {
  constructor(random, nodes) {
    this.random = random;
    this.free = nodes.map(({ resources }) => ({ ...resources }));
  }

  /** How many of a shape there is room for. */
  count(shape) {
    return this.free.reduce((sum, node) => sum + copies(node, shape), 0);
  }

  /** Takes room for `count` of a shape, and gives a function that frees it. */
  take(shape, count = 1) {
    const before = structuredClone(this.free);
    for (let taken = 0; taken < count; taken++) {
      const node = this.free.find((node) => copies(node, shape) > 0);
      for (const [name, amount] of Object.entries(node ? shape : {})) node[name] = (node[name] ?? 0) - amount;
    }
    return () => Object.assign(this.free, before);
  }

  /** One of the shapes, with a count that fills the room or, if `over`, is one too many. `held` adds Ray's defaults. */
  edge(shapes, over, held = (shape) => shape) {
    const all = shapes.map((shape) => ({ shape, count: this.count(held(shape)) + Number(over) }));
    const few = all.filter(({ count }) => count >= 1 && count <= MOST + Number(over));
    const several = few.filter(({ count }) => count > 1);
    const choices = several.length && this.random.chance(0.7) ? several : few;
    return this.random.pick(choices.length ? choices : [{ shape: shapes[0], count: 1 }]);
  }

  /** One of the shapes that has room or, if `over`, has none. */
  one(shapes, over, held = (shape) => shape) {
    const choices = shapes.filter((shape) => (this.count(held(shape)) === 0) === over);
    return this.random.pick(choices.length ? choices : shapes);
  }
}

function copies(node, shape) {
  const asked = Object.entries(shape).filter(([, amount]) => amount > 0);
  return Math.min(MOST + 1, ...asked.map(([name, amount]) => Math.floor((node[name] ?? 0) / amount + 1e-9)));
}

export const withCpu = (shape) => ({ CPU: 1, ...shape });
