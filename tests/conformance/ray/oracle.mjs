// Placement by brute force, for small cases. It shares no code and no shortcut with the product:
// it tries every tie-break that Ray could draw, and every assignment that could exist.

const WHOLE = 10000;
const DEVICES = ["GPU", "NPU"];
// Ray compares custom resources in the order of a hash of their names. This is that order for the generated ones.
const PRIORITY = ["GPU", "disk", "licence", "NPU", "memory", "CPU"];

const amounts = (resources = {}) => PRIORITY.map((name) => Math.trunc((resources[name] ?? 0) * WHOLE));
const minus = (a, b) => a.map((amount, column) => amount - b[column]);
const within = (asks, free) => asks.every((ask, column) => ask <= free[column]);
const range = (length) => Array.from({ length }, (_, index) => index);

function matches(selector = {}, labels = {}) {
  return Object.entries(selector).every(([key, wanted]) => {
    const [, not, list, one] = /^(!?)(?:in\((.*)\)|(.*))$/.exec(wanted);
    return (list?.split(",") ?? [one]).includes(labels[key]) !== Boolean(not);
  });
}

/** Whether the devices can hold the asks: by best fit in the order given, as a node does, or in any way at all. */
function devicesHold(devices, asks, anyWay) {
  if (asks.length === 0) return true;
  const [ask, ...rest] = asks;
  if (ask > WHOLE) return devicesHold(devices, [WHOLE, ask - WHOLE, ...rest], anyWay);
  const open = [...new Set(devices.filter((left) => left >= ask))].sort((a, b) => a - b);
  return open
    .slice(0, anyWay ? undefined : 1)
    .some((left) => devicesHold(devices.with(devices.indexOf(left), left - ask), rest, anyWay));
}

export class Oracle {
  constructor(group, { nodes, copies = 1 }) {
    const { "ray.io/node-id": nodeStrategy, ...topology } = group.topologyStrategy ?? {};
    this.strategy = group.strategy ?? nodeStrategy ?? "PACK";
    this.copies = copies;
    this.nodes = nodes;
    this.asks = group.bundles.map(amounts);
    this.allowed = group.bundles.map((_, bundle) =>
      nodes.map((node) => matches(group.bundleLabelSelector?.[bundle], node.labels)),
    );
    this.order = range(this.asks.length).sort((a, b) => minus(this.asks[b], this.asks[a]).find(Boolean) ?? 0);
    const [label] = Object.keys(topology);
    const domainOf = (node) => (label ? nodes[node].labels?.[label] : "all");
    const values = new Set(range(nodes.length).map(domainOf).filter(Boolean));
    this.domains = [...values].map((value) => range(nodes.length).filter((node) => domainOf(node) === value));
  }

  /** The asks on a node, for `homes` that list the node of each bundle, copy after copy. */
  #held(node, homes) {
    return homes.flatMap((home, at) => (home === node ? [this.asks[at % this.asks.length]] : []));
  }

  #free(node, homes, occupied) {
    const { resources, used } = this.nodes[node];
    return this.#held(node, homes).reduce(minus, minus(amounts(resources), amounts(occupied ? used : {})));
  }

  #devicesHold(homes, anyWay) {
    return this.nodes.every((node, index) =>
      DEVICES.every((name) => {
        const asks = this.#held(index, homes).map((held) => held[PRIORITY.indexOf(name)]);
        return devicesHold(Array(node.resources[name] ?? 0).fill(WHOLE), asks.filter(Boolean), anyWay);
      }),
    );
  }

  /** Whether these are lawful homes for some number of copies. */
  valid(homes, occupied = false) {
    const size = this.asks.length;
    const lawful = (copy) => {
      const distinct = new Set(copy).size;
      if (this.strategy === "STRICT_PACK" && distinct > 1) return false;
      if (this.strategy === "STRICT_SPREAD" && distinct < copy.length) return false;
      const inOneDomain = this.domains.some((domain) => copy.every((node) => domain.includes(node)));
      return inOneDomain && copy.every((node, bundle) => this.allowed[bundle][node]);
    };
    return (
      range(Math.ceil(homes.length / size)).every((copy) => lawful(homes.slice(copy * size, (copy + 1) * size))) &&
      this.nodes.every((_, node) => this.#free(node, homes, occupied).every((left) => left >= 0)) &&
      this.#devicesHold(homes, true)
    );
  }

  exists(homes = []) {
    if (!this.valid(homes)) return false;
    return (
      homes.length === this.asks.length * this.copies || this.nodes.some((_, node) => this.exists([...homes, node]))
    );
  }

  /** Every end that Ray's scheduler can come to within one domain: homes for one more copy, or null. */
  #attempts(domain, before, occupied, homes = this.asks.map(() => null)) {
    const waiting = this.order.filter((bundle) => homes[bundle] === null);
    if (waiting.length === 0) return [homes];
    const free = (node, now = homes) => this.#free(node, [...before, ...now], occupied);
    const together = this.strategy === "STRICT_PACK" ? waiting : waiting.slice(0, 1);
    const asks = PRIORITY.map((_, column) => together.reduce((sum, bundle) => sum + this.asks[bundle][column], 0));
    const fitting = domain.filter((node) => together.every((b) => this.allowed[b][node]) && within(asks, free(node)));
    const unused = fitting.filter((node) => !homes.includes(node));
    const candidates = this.strategy === "SPREAD" && unused.length === 0 ? fitting : unused;
    if (candidates.length === 0) return [null];
    const score = (node) => free(node).reduce((sum, left, at) => sum + (asks[at] ? 1 - asks[at] / left : 0), 0);
    const best = Math.max(...candidates.map(score));
    return candidates
      .filter((node) => score(node) > best - 1e-12)
      .flatMap((node) => {
        const next = [...homes];
        for (const bundle of this.strategy === "PACK" ? waiting : together) {
          if (this.allowed[bundle][node] && within(this.asks[bundle], free(node, next))) next[bundle] = node;
        }
        return this.#attempts(domain, before, occupied, next);
      });
  }

  /**
   * Every end that submitting all copies once can come to: their homes, or null. `refused` has the homes that Ray still
   * counts as taken, since those nodes refused their first bundle; a retry on those counts may or may not come in time.
   */
  ends(occupied, before = [], refused = []) {
    if (before.length === this.asks.length * this.copies) return [before];
    const byDomain = this.domains.map((domain) => this.#attempts(domain, [...before, ...refused], occupied));
    const found = new Map(byDomain.flat().flatMap((homes) => (homes ? [[`${homes}`, homes]] : [])));
    const ends = [...found.values()].flatMap((homes) => {
      if (this.#devicesHold([...before, ...homes], false)) return this.ends(occupied, [...before, ...homes]);
      const firstAlone = (node) => homes.map((_, bundle) => (bundle === homes.indexOf(node) ? node : null));
      const outright = homes.map((node) => (this.#devicesHold([...before, ...firstAlone(node)], false) ? null : node));
      const isRetried = outright.some((node) => node !== null) && refused.length < 6 * homes.length;
      return [null, ...(isRetried ? this.ends(occupied, before, [...refused, ...outright]) : [])];
    });
    return byDomain.every((attempts) => attempts.includes(null)) ? [...ends, null] : ends;
  }

  /** The placement, with every assignment that Ray could give the first copy. */
  verdict() {
    const ends = this.ends(true);
    const firstCopies = ends.filter(Boolean).map((homes) => `${homes.slice(0, this.asks.length)}`);
    const assignments = [...new Set(firstCopies)];
    if (assignments.length > 0) return { placement: ends.includes(null) ? "after-retries" : "placed", assignments };
    if (this.ends(false).some(Boolean)) return { placement: "busy", assignments };
    return { placement: this.exists() ? "missed" : "impossible", assignments };
  }
}
