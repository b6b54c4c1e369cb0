// A YARN application's results: its containers on the nodes, and what each is made of.

import { html, nothing, type TemplateResult } from "lit";
import type { Report } from "../../api.js";
import { counted } from "../../counted.js";
import { bar, type Segment } from "./bar.js";
import { breakable, type Content, paged, panel } from "./controls.js";
import { chip, NODES_PER_PAGE } from "./node-card.js";
import type { View } from "./view.js";
import { numeral, resourceText, yarnAmount } from "./wording.js";

type Outcome = NonNullable<Report<"application">["outcome"]>;
type Request = Outcome["requests"][number];

const [MASTER, CONTAINER, STRANDED] = ["colour-2", "colour-0", "colour-3"];
/** More than this are too thin to tell apart, and are drawn as one. */
const MOST_DRAWN_APART = 32;

const megabytes = (amount: number): string => yarnAmount("memory", amount);

/** The master's request comes first, if there is one. */
function namesOf({ master, requests }: Outcome): { master: string; container: string } {
  return { master: requests[0]?.name ?? "master", container: requests[master ? 1 : 0]?.name ?? "container" };
}

function nodeCard(outcome: Outcome, node: Outcome["nodes"][number]): TemplateResult {
  const { size, count, hasMaster, containers, holds, stranded } = node;
  const [names, each] = [namesOf(outcome), outcome.container?.memory ?? 0];
  const places = (number: number, colour: string): Segment[] =>
    holds > MOST_DRAWN_APART ? [[number * each, colour]] : Array(number).fill([each, colour]);
  const master: Segment[] = hasMaster ? [[outcome.master?.memory ?? 0, MASTER]] : [];
  const free = holds - containers;
  return html`<li class="node apart ${hasMaster || containers > 0 ? "" : "idle"}" part="node">
    <p class="node-name"><b>${counted(count, "node")}</b> <span class="amounts">${resourceText(size)}</span></p>
    ${bar(size.memory, [...master, ...places(containers, CONTAINER), ...places(free, "vacant"), [stranded, STRANDED]])}
    <p class="chips">
      ${hasMaster ? chip(MASTER, names.master) : nothing}
      ${containers > 0 ? chip(CONTAINER, counted(containers, names.container)) : nothing}
      ${free > 0 ? chip("vacant", `room for ${numeral(free)}${containers > 0 ? " more" : ""}`) : nothing}
      ${stranded > 0 ? chip(STRANDED, `${megabytes(stranded)} stranded`) : nothing}
    </p>
  </li>`;
}

function nodesPanel(view: View, outcome: Outcome): Content {
  const { nodes, running } = outcome;
  const asked = outcome.asked ?? 0;
  if (nodes.length === 0) return nothing;
  const { items, pager } = paged(view, ["nodes"], "kinds of node", nodes, NODES_PER_PAGE);
  const stranded = nodes.reduce((sum, { count, stranded }) => sum + count * stranded, 0);
  const waiting = asked - (running?.[1] ?? asked);
  const leftOver = html`<div class="left-over" part="waiting"><b>Waiting</b>
    <p class="chips">${chip(CONTAINER, `${counted(waiting, namesOf(outcome).container)} of ${numeral(asked)}`)}</p>
  </div>`;
  const body = html`<p class="hint">
      One way in which they can lie.${stranded > 0 ? ` With every node full, ${megabytes(stranded)} are stranded.` : ""}
    </p>
    <ul class="stack">${items.map((node) => nodeCard(outcome, node))}</ul>
    ${pager} ${waiting > 0 ? leftOver : nothing}`;
  return panel("placement", "On the nodes", body);
}

function requestMeter({ name, asked, granted, terms }: Request): TemplateResult {
  const rounding = Math.max(0, (granted?.memory ?? 0) - asked.memory);
  const parts = [
    ...terms.map(({ name, memory }, index) => ({ name, memory, colour: `colour-${[0, 1, 4, 5][index] ?? 0}` })),
    ...(terms.length === 0 ? [{ name: "asked for", memory: asked.memory, colour: CONTAINER }] : []),
    { name: "rounding up", memory: rounding, colour: "taken" },
  ].filter(({ memory }) => memory > 0);
  return html`<div class="meter large">
    <span>${name}</span><b>${resourceText(granted ?? asked)}</b>
    ${bar(
      asked.memory + rounding,
      parts.map(({ memory, colour }) => [memory, colour]),
    )}
    <p class="chips">${parts.map(({ name, memory, colour }) => chip(colour, `${name}: ${megabytes(memory)}`))}</p>
    ${granted && granted.vCores !== asked.vCores ? html`<span>It asks for ${yarnAmount("vCores", asked.vCores)}, and YARN counts ${numeral(granted.vCores)}.</span>` : nothing}
  </div>`;
}

function requestsPanel({ requests, atOnce, atOnceLimit }: Outcome): Content {
  if (requests.length === 0) return nothing;
  const together = html`<p class="hint">
    ${counted(atOnce ?? 0, "such application starts", "such applications start")} at once, by ${breakable(atOnceLimit?.key ?? "")}.
  </p>`;
  return panel("containers", "Each container", html`${requests.map(requestMeter)}${atOnceLimit ? together : nothing}`);
}

export const applicationResults = (view: View, { outcome }: Report<"application">): Content =>
  outcome ? html`${nodesPanel(view, outcome)}${requestsPanel(outcome)}` : nothing;
