import { KINDS } from "./generated/kinds.js";
import { restart } from "./instance.js";
import type { RowWriter } from "./tape/cells.js";
import { write } from "./tape/write.js";
import type { Kind, Problem } from "./types.js";

export type KindFacts = (typeof KINDS)[Kind];

export function factsOf(kind: Kind): KindFacts {
  if (typeof kind === "string" && Object.hasOwn(KINDS, kind)) return KINDS[kind];
  throw new TypeError(`${String(kind)} is not a kind. The kinds are ${Object.keys(KINDS).join(", ")}.`);
}

export function orderedFactsOf(kind: Kind): KindFacts {
  const facts = factsOf(kind);
  if (!facts.ordered) throw new TypeError(`A ${kind} has no order, equality or hash.`);
  return facts;
}

/** The context with `now` read from the clock, for the kinds that take it. */
export function withClock(facts: KindFacts, context: unknown): unknown {
  return facts.needsClock ? withNow(context) : context;
}

export function withNow(context: unknown): unknown {
  try {
    const given = (context ?? {}) as { now?: unknown };
    return typeof given === "object" && !Array.isArray(given) ? { ...given, now: given.now ?? Date.now() } : given;
  } catch {
    // The tape's writer reports a context that throws.
    return context;
  }
}

export const failed = (problem: Problem) => ({ status: "fails" as const, ok: false, problems: [problem], skipped: [] });

/** Writes the arguments and runs the wasm. After a trap, the next call gets a fresh instance. */
export function call<T>(
  input: unknown,
  context: unknown,
  run: () => T,
  afterTrap?: (problem: Problem) => T,
  rows?: RowWriter,
): T {
  try {
    write(input, context, rows);
    return run();
  } catch (error) {
    if (typeof error === "string") throw new TypeError(error);
    if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) throw error;
    restart();
    if (!afterTrap) throw error;
    return afterTrap({
      rule: "internal",
      severity: "error",
      effect: "rejects",
      source: "input",
      path: [],
      message: `willitfit failed on this input (${error.message}).`,
      help: "This is a fault in willitfit, not a verdict. Please report it with the input.",
      fixes: [],
    });
  }
}
