// A placement group's results: the strategies side by side, the nodes with their bundles, and the order.

import { html, nothing, type TemplateResult } from "lit";
import type { Report } from "../../api.js";
import { counted } from "../../counted.js";
import { STRATEGIES } from "../model/analysis.js";
import { same } from "../model/paths.js";
import { type Content, paged, panel } from "./controls.js";
import { icon } from "./icons.js";
import { chips, type Holding, NODES_PER_PAGE, nodeCard, type RayNode } from "./node-card.js";
import { orderPanel } from "./order.js";
import { placementOf } from "./verdict.js";
import type { View } from "./view.js";
import { bundlesText, bundleText, numeral } from "./wording.js";

type GroupReport = Report<"placement-group">;
type Outcome = NonNullable<GroupReport["outcome"]>;

/** Neighbouring equal bundles are one run, which is a row of the form and has one colour. */
class Runs {
  readonly bundles: NonNullable<GroupReport["value"]>["bundles"];
  readonly #runOf: number[] = [];

  constructor(report: GroupReport) {
    this.bundles = report.value?.bundles ?? [];
    let run = -1;
    this.bundles.forEach((bundle, index) => {
      if (!same(bundle, this.bundles[index - 1])) run++;
      this.#runOf.push(run);
    });
  }

  of(bundle: number): number {
    return this.#runOf[bundle] ?? 0;
  }

  split<Item>(items: readonly Item[], bundleOf: (item: Item) => number): [run: number, items: Item[]][] {
    const runs = new Map<number, Item[]>();
    for (const item of items.toSorted((a, b) => bundleOf(a) - bundleOf(b))) {
      const run = this.of(bundleOf(item));
      if (!runs.get(run)?.push(item)) runs.set(run, [item]);
    }
    return [...runs];
  }
}

function groupCard(node: RayNode, runs: Runs, asked: ReadonlySet<string>): TemplateResult {
  const own = node.holds.filter(({ group }) => group === 0);
  const held = runs
    .split(own, ({ bundle }) => bundle)
    .map(([run, holds]): Holding => {
      const copies = holds.reduce((sum, { count }) => sum + count, 0);
      const text = bundlesText(holds.map(({ bundle }) => bundle));
      return {
        colour: run,
        label: copies > holds.length ? `${text} (${numeral(copies)} in all)` : text,
        amount: (name) =>
          holds.reduce((sum, { bundle, count }) => sum + count * (runs.bundles[bundle]?.[name] ?? 0), 0),
      };
    });
  return nodeCard(node, held, asked, own.length < node.holds.length ? "shared" : undefined);
}

function summary({ placement, copiesThatFit, moreMayFit, stranded, growth }: Outcome): string {
  const sentences = [];
  if (placement === "missed") sentences.push("This is the placement that Ray overlooks.");
  if (placement === "busy") sentences.push("This is how far Ray gets now, beside what is in use.");
  if (placement === "impossible" || placement === "unplaced") sentences.push("This is how far Ray’s attempt gets.");
  if (copiesThatFit) {
    const left = Object.entries(stranded ?? {}).filter(([, quantity]) => quantity);
    const leaves = left.length > 0 ? `. Then stranded: ${bundleText(Object.fromEntries(left))}` : "";
    sentences.push(`Room for ${moreMayFit ? "at least " : ""}${counted(copiesThatFit, "copy", "copies")}${leaves}.`);
  }
  for (const { entry, name, from, to } of growth ?? []) {
    sentences.push(`${name ?? `Node type ${entry}`} has to grow from ${numeral(from)} to ${counted(to, "node")}.`);
  }
  return sentences.join(" ");
}

function nodesPanel(view: View, outcome: Outcome, runs: Runs): Content {
  if (!outcome.nodes) return nothing;
  const asked = new Set(runs.bundles.flatMap(Object.keys));
  const { items, pager } = paged(view, ["nodes"], "nodes", outcome.nodes, NODES_PER_PAGE);
  const homeless = runs.split(outcome.homeless ?? [], (bundle) => bundle);
  const leftOver = html`<div class="left-over"><b>Left over</b>
    ${chips(homeless.map(([run, indexes]) => ({ colour: run, label: `${bundlesText(indexes)}: ${bundleText(runs.bundles[indexes[0] ?? 0] ?? {})}` })))}
  </div>`;
  const body = html`<p class="hint">${summary(outcome)}</p>
    <ul class="nodes">${items.map((node) => groupCard(node, runs, asked))}</ul>
    ${pager} ${homeless.length > 0 ? leftOver : nothing}`;
  return panel("placement", "On the nodes", body);
}

function strategiesPanel(view: View, report: GroupReport): Content {
  if (!report.outcome?.placement) return nothing;
  const choice = (strategy: string) => {
    const isCurrent = strategy === report.value?.strategy;
    const tried = isCurrent ? report : view.session.advice?.strategies.find((one) => one.strategy === strategy)?.report;
    const unsure = { tone: "neutral", short: tried ? "No verdict" : "Checking…" } as const;
    const { tone, short } = placementOf(tried) ?? unsure;
    const edits = [{ op: "set" as const, path: ["strategy"], value: strategy }];
    return html`<button type="button" class="strategy ${tone}" aria-pressed=${isCurrent}
      @click=${() => isCurrent || view.change(edits, { notice: `Switched to ${strategy}` })}>
      <span>${strategy}</span> <b>${icon(tone)}${short}</b>
    </button>`;
  };
  return panel("strategies", "By strategy", html`<div class="choices">${STRATEGIES.map(choice)}</div>`);
}

export function placementResults(view: View, report: GroupReport): Content {
  const { outcome } = report;
  if (!outcome || !report.value) return nothing;
  const runs = new Runs(report);
  return html`${strategiesPanel(view, report)} ${nodesPanel(view, outcome, runs)}
  ${orderPanel(view, {
    title: "Scheduling order",
    hint: "Ray places the largest bundle first.",
    order: outcome.order,
    decidedBy: outcome.decidedBy,
    name: bundlesText,
    describe: (index) => bundleText(runs.bundles[index] ?? {}),
    colour: (index) => runs.of(index),
    folds: (a, b) => runs.of(a) === runs.of(b),
  })}`;
}

export function callResults(_: View, { outcome }: Report<"call-options">): Content {
  if (!outcome) return nothing;
  const fits = outcome.fitsBundles;
  const body = html`<dl class="facts">
    <dt>Takes, with defaults</dt><dd>${bundleText(outcome.demand)}</dd>
    ${fits ? html`<dt>Has room in</dt><dd>${fits.length > 0 ? bundlesText(fits) : "no bundle"}</dd>` : nothing}
  </dl>`;
  return panel("demand", "What it asks for", body);
}
