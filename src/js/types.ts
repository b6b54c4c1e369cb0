import type * as Given from "./generated/given.js";
import type * as Returned from "./generated/returned.js";

export type {
  AppliedFix,
  Edit,
  Effect,
  Fix,
  Fixed,
  Format,
  Found,
  Problem,
  QueueEdit,
  Range,
  Rule,
  Segment,
  Severity,
  Status,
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

/** One context may hold the keys of every kind. */
export type AnyContext = { [K in Kind]: (context: Given.Kinds[K]["context"]) => void }[Kind] extends (
  context: infer All,
) => void
  ? All
  : never;

type Placed = Omit<Returned.RequestReport, "kind" | "value" | "outcome">;

/** The report on one request, list or job of a text. Its `kind` tells the types of its value and outcome. */
export type RequestReport =
  | { [K in Kind]: Placed & Report<K> & { kind: K } }[Kind]
  | (Placed & { kind?: undefined; value?: undefined; outcome?: undefined });

export interface TextReport extends Omit<Returned.TextReport, "reports"> {
  /** The requests in the order of the text, and then its jobs. */
  reports: RequestReport[];
}

export interface Identity extends Returned.Identity {
  kinds: Kind[];
  context: ("nodes" | "cluster" | "settings" | "existing")[];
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
