import type * as Given from "./generated/given.js";
import type * as Returned from "./generated/returned.js";

export type {
  Edit,
  Effect,
  Fix,
  Format,
  Found,
  Problem,
  Range,
  Rule,
  Segment,
  Severity,
} from "./generated/returned.js";

export type Kind = keyof Returned.Kinds;
export type { OrderedKind } from "./generated/kinds.js";

/** A record as it is written, where fields with a default may be left out. */
export type Input<K extends Kind> = Given.Kinds[K]["input"];

export type Context<K extends Kind> = Given.Kinds[K]["context"] & {
  /** Which of the requests that `find` lists in a text. */
  index?: number;
};

/** A record with its defaults filled in. */
export type Value<K extends Kind> = Returned.Kinds[K]["value"];
export type Outcome<K extends Kind> = Returned.Kinds[K]["outcome"];

export interface Report<K extends Kind = Kind> extends Returned.Verdict {
  /** The record, if it could be read. */
  value?: Value<K>;
  /** What the real system would compute from it. */
  outcome?: Outcome<K>;
}

export interface ListReport extends Returned.Verdict {
  /** Indexes in stable order, with unreadable items last. */
  order: number[];
  /** The field that separates each pair of neighbours, or null for a tie. */
  decidedBy: (string | null)[];
}

/** What a text says, however invalid. */
export interface Reading {
  /** Absent if the text cannot be read. */
  value?: unknown;
  /** True if a part of `value` is null because it is only known at run time. */
  computed: boolean;
  /** The context that the text gives or implies. */
  implied: Record<string, unknown>;
}
