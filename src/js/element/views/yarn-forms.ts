import { html, type TemplateResult } from "lit";
import type { Path } from "../model/paths.js";
import { inlineChoice, type Options } from "./controls.js";
import { type Field, fieldRow, ownNotes } from "./fields.js";
import { cardList, type Rows, rowLists } from "./rows.js";
import type { View } from "./view.js";
import { LOCAL_ZONE, zoneOf } from "./wording.js";

const SIZE: readonly Field[] = [
  { key: "memory", label: "Memory", unit: "megabytes", placeholder: "MB, or 8 GiB" },
  { key: "vCores", label: "Vcores" },
];
const OTHERS: Rows = { key: "others", noun: "resource type", value: "amount", examples: ["yarn.io/gpu", "amount"] };

const INTERPRETERS: Options = [
  ["", "Choose…"],
  ["R_ALL", "All, in any order (R_ALL)"],
  ["R_ORDER", "In order (R_ORDER)"],
  ["R_ORDER_NO_GAP", "In order, no gaps (R_ORDER_NO_GAP)"],
  ["R_ANY", "Any one of them (R_ANY)"],
];

export const stageName = (index: number): string => `Stage ${index}`;

export const resourceForm = (view: View, slot: Path): TemplateResult =>
  html`${fieldRow(view, slot, SIZE)}${rowLists(view, slot, [OTHERS])}`;

const nestedResource = (view: View, slot: Path) => html`${resourceForm(view, slot)}${ownNotes(view, slot)}`;

export const requestForm = (view: View, slot: Path): TemplateResult => html`
  ${fieldRow(view, slot, [
    { key: "numContainers", label: "Containers" },
    { key: "concurrency", label: "Gang size", placeholder: "1" },
    { key: "duration", label: "Duration", unit: "duration", placeholder: "ms, or 90m" },
  ])}
  ${nestedResource(view, [...slot, "capability"])}`;

function zoneChoice(view: View): TemplateResult {
  const zones: Options = [...new Set([LOCAL_ZONE, "UTC"])].map((zone) => [zone, zone]);
  return inlineChoice("Times are in", zones, zoneOf(view.draft), (zone) => view.set(["inUtc"], zone === "UTC"));
}

export const reservationForm = (view: View, slot: Path): TemplateResult => html`
  ${fieldRow(view, slot, [
    { key: "queue", label: "Queue" },
    { key: "name", label: "Name", placeholder: "optional" },
    { key: "recurrence", label: "Repeats every", unit: "duration", placeholder: "never" },
  ])}
  ${fieldRow(view, slot, [
    { key: "arrival", label: "Arrival", isTime: true },
    { key: "deadline", label: "Deadline", isTime: true },
  ])}
  ${zoneChoice(view)}
  ${fieldRow(view, slot, [{ key: "interpreter", label: "Run the stages", options: INTERPRETERS }])}
  ${cardList(view, [...slot, "requests"], {
    noun: "stage",
    fresh: { capability: { memory: 1024, vCores: 1 }, numContainers: 1, concurrency: 1, duration: 600_000 },
    title: stageName,
    body: (stage) => requestForm(view, stage),
  })}`;

export const sizingForm = (view: View, slot: Path): TemplateResult => html`
  ${fieldRow(view, slot, [{ key: "numAllocations", label: "Containers", placeholder: "1" }])}
  ${nestedResource(view, [...slot, "resources"])}`;

const SENT_AS: Options = [
  ["scheduling-request", "A scheduling request"],
  ["resource-request", "An ordinary request"],
];

export const sizingOptions = (view: View): TemplateResult =>
  fieldRow(
    view,
    ["context"],
    [
      { key: "queue", label: "Queue", placeholder: "default" },
      { key: "sentAs", label: "Sent as", options: SENT_AS },
    ],
  );

export const QUEUE_FRACTIONS = [
  ["capacity", "Capacity"],
  ["maxCapacity", "Maximum"],
  ["absoluteCapacity", "Absolute capacity"],
  ["absoluteMaxCapacity", "Absolute maximum"],
  ["maxAMPercentage", "Masters’ share"],
] as const;

export const QUEUE_RESOURCES = [
  ["effectiveMinCapacity", "Effective minimum"],
  ["effectiveMaxCapacity", "Effective maximum"],
  ["configuredMinCapacity", "Configured minimum"],
  ["configuredMaxCapacity", "Configured maximum"],
] as const;

export function queueForm(view: View, slot: Path): TemplateResult {
  const fractions = QUEUE_FRACTIONS.map(([key, label]) => ({ key, label, placeholder: "0 to 1" }));
  return html`
    ${fieldRow(view, slot, fractions.slice(0, 2))} ${fieldRow(view, slot, fractions.slice(2))}
    ${QUEUE_RESOURCES.map(
      ([key, label]) => html`<div class="card" part="row" role="group" aria-label=${label}>
        <div class="card-heading"><h3>${label}</h3></div>
        ${nestedResource(view, [...slot, key])}
      </div>`,
    )}`;
}

export const freshNodeManagers = { memory: 65_536, vCores: 16, count: 4 };

export const nodeManagersForm = (view: View, slot: Path): TemplateResult =>
  cardList(view, slot, {
    noun: "node type",
    fresh: freshNodeManagers,
    title: (index) => `Node type ${index}`,
    body: (row) => html`
      ${fieldRow(view, row, [
        { key: "count", label: "Nodes", placeholder: "1" },
        { key: "label", label: "Node label", placeholder: "none" },
      ])}
      ${resourceForm(view, row)}`,
  });

export const freshPartition = { name: "", size: { memory: 102_400, vCores: 100 } };

export const partitionsForm = (view: View, slot: Path): TemplateResult =>
  cardList(view, slot, {
    noun: "partition",
    fresh: freshPartition,
    title: (index) => `Partition ${index + 1}`,
    body: (row) =>
      html`${fieldRow(view, row, [{ key: "name", label: "Node label", placeholder: "name it to count it" }])}${nestedResource(view, [...row, "size"])}`,
  });
