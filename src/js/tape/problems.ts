// Builds problems from the numbers that wasm/problems.rs writes. Object literals are many times quicker than keyed stores.
import { EFFECTS, SEVERITIES } from "../generated/tape.js";
import type { Edit, Effect, Fix, Problem, Segment, Severity } from "../types.js";

enum EditForm {
  Remove,
  Set,
  Rename,
}

export class ProblemReader {
  private nextPart = 0;

  /** `parts` are the values that have no fixed shape, in the order in which they are needed. */
  constructor(
    private readonly words: Int32Array,
    private at: number,
    private readonly strings: string[],
    private readonly parts: unknown[],
  ) {}

  until(end: number): Problem[] {
    const problems: Problem[] = [];
    while (this.at < end) problems.push(this.problem());
    return problems;
  }

  private number(): number {
    return this.words[this.at++] as number;
  }

  private string(): string {
    return this.strings[this.number()] as string;
  }

  private problem(): Problem {
    const problem: Problem = {
      rule: this.string(),
      severity: SEVERITIES[this.number()] as Severity,
      effect: EFFECTS[this.number()] as Effect,
      source: this.string(),
      path: this.path(),
      message: this.string(),
      help: this.string(),
      fixes: this.fixes(this.number()),
    };
    const line = this.number();
    if (line > 0) problem.range = { line, column: this.number(), start: this.number(), end: this.number() };
    return problem;
  }

  // The usual lengths are literals. Engines learn to make a long-lived literal in old memory, but never `new Array`, and
  // collecting young arrays that old objects hold takes longer than making them.

  private path(): Segment[] {
    const length = this.number();
    return length === 2 ? [this.segment(), this.segment()] : this.many(length, this.segment);
  }

  private fixes(count: number): Fix[] {
    return count === 1 ? [this.fix()] : this.many(count, this.fix);
  }

  private edits(count: number): Edit[] {
    return count === 1 ? [this.edit()] : this.many(count, this.edit);
  }

  private many<T>(count: number, next: () => T): T[] {
    if (count === 0) return [];
    const items = new Array<T>(count);
    for (let index = 0; index < count; index++) items[index] = next.call(this);
    return items;
  }

  private segment(): Segment {
    const segment = this.number();
    return segment < 0 ? (this.strings[~segment] as string) : segment;
  }

  private fix(): Fix {
    return { title: this.string(), safe: this.number() === 1, source: this.string(), edits: this.edits(this.number()) };
  }

  private edit(): Edit {
    switch (this.number()) {
      case EditForm.Remove:
        return { op: "remove", path: this.path() };
      case EditForm.Set:
        return { op: "set", value: this.parts[this.nextPart++], path: this.path() };
      case EditForm.Rename:
        return { op: "rename", to: this.string(), path: this.path() };
      default:
        return this.parts[this.nextPart++] as Edit;
    }
  }
}
