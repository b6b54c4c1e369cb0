// A form holds what is being typed: rows with blank or repeated names, and repeat counts.
// A shape converts between that and the values that the checker reads.

import type { Kind } from "../../api.js";
import { asFields, asList, asText, type Fields, isFields, type Path, same, valueAt } from "./paths.js";

export interface Shape {
  toForm(value: unknown): unknown;
  toValues(form: unknown): unknown;
  /** Where a problem's path lies in the form. */
  locate(form: unknown, path: Path): Path;
}

const plain: Shape = { toForm: (value) => value, toValues: (form) => form, locate: (_, path) => path };

function record(shapes: Record<string, Shape>): Shape {
  const convert = (value: unknown, way: "toForm" | "toValues") => {
    if (!isFields(value)) return value;
    const converted = { ...value };
    for (const [key, shape] of Object.entries(shapes)) {
      if (value[key] !== undefined) converted[key] = shape[way](value[key]);
    }
    return converted;
  };
  return {
    toForm: (value) => convert(value, "toForm"),
    toValues: (form) => convert(form, "toValues"),
    locate(form, [key, ...rest]) {
      if (key === undefined) return [];
      const shape = (valueAt(shapes, [key]) as Shape | undefined) ?? plain;
      return [key, ...shape.locate(valueAt(form, [key]), rest)];
    },
  };
}

const list = (item: Shape): Shape => ({
  toForm: (value) => (Array.isArray(value) ? value.map(item.toForm) : value),
  toValues: (form) => (Array.isArray(form) ? form.map(item.toValues) : form),
  locate: (form, [index, ...rest]) =>
    index === undefined ? [] : [index, ...item.locate(valueAt(form, [index]), rest)],
});

/** Ray's resources, which the checker reads as rows too. */
const quantities: Shape = {
  toForm: (value) => (isFields(value) ? Object.entries(value).map(([name, quantity]) => ({ name, quantity })) : value),
  toValues: (form) => form,
  locate(form, path) {
    if (typeof path[0] !== "string") return path;
    const row = asList(form).findLastIndex((row) => asFields(row).name === path[0]);
    return row < 0 ? [] : [row, "quantity", ...path.slice(1)];
  },
};

/** Any other map, such as labels. */
const pairs: Shape = {
  ...quantities,
  toValues(form) {
    if (!Array.isArray(form)) return form;
    const filled = form.map(asFields).filter((row) => asText(row.name) || asText(row.quantity));
    return Object.fromEntries(filled.map((row) => [asText(row.name), row.quantity ?? ""]));
  },
};

/** YARN's memory and vcores, and any `own` fields beside them. Other resource types are rows. */
function amounts(...own: string[]): Shape {
  const fields = ["memory", "vCores", ...own];
  return {
    toForm(value) {
      if (!isFields(value)) return value;
      const others = Object.entries(value).filter(([key]) => !fields.includes(key));
      return {
        ...Object.fromEntries(fields.map((key) => [key, value[key]])),
        others: pairs.toForm(Object.fromEntries(others)),
      };
    },
    toValues(form) {
      if (!isFields(form)) return form;
      const { others, ...rest } = form;
      const values = { ...asFields(pairs.toValues(others)), ...rest };
      return Object.values(values).some((value) => asText(value) !== "") ? values : undefined;
    },
    locate: (form, path) =>
      path.length === 0 || fields.includes(String(path[0]))
        ? path
        : ["others", ...pairs.locate(asFields(form).others, path)],
  };
}

const resource = amounts();

const partitions: Shape = {
  toForm: (value) =>
    isFields(value) ? Object.entries(value).map(([name, size]) => ({ name, size: resource.toForm(size) })) : value,
  toValues: (form) =>
    Array.isArray(form)
      ? Object.fromEntries(
          form
            .map(asFields)
            .filter((row) => asText(row.name) !== "")
            .map((row) => [asText(row.name), resource.toValues(row.size) ?? {}]),
        )
      : form,
  locate(form, [name, ...rest]) {
    const row = asList(form).findLastIndex((row) => asFields(row).name === name);
    return row < 0 ? [] : [row, "size", ...resource.locate(valueAt(form, [row, "size"]), rest)];
  },
};

/** One past the checker's limit on items, so that it refuses a larger count by name. */
const MOST_BUNDLES = 1_000_001;

export function repeatOf(row: unknown): number {
  const typed = asText(asFields(row).repeat);
  return /^\d+$/.test(typed) ? Number(typed) : 1;
}

/** A bundle keeps its label selector beside it, and a run of equal bundles is one row. */
const group: Shape = {
  toForm(value) {
    if (!isFields(value) || !Array.isArray(value.bundles)) return value;
    const { bundles, bundleLabelSelector, topologyStrategy, ...rest } = value;
    const rows: { resources: unknown; selector: unknown; repeat: number }[] = [];
    asList(bundles).forEach((bundle, index) => {
      const resources = quantities.toForm(bundle);
      const selector = pairs.toForm(asList(bundleLabelSelector)[index]);
      const last = rows.at(-1);
      if (last && same(last.resources, resources) && same(last.selector, selector)) last.repeat += 1;
      else rows.push({ resources, selector, repeat: 1 });
    });
    return { ...rest, bundles: rows, topologyStrategy: pairs.toForm(topologyStrategy) };
  },
  toValues(form) {
    if (!isFields(form) || !Array.isArray(form.bundles)) return form;
    const { bundles: rows, topologyStrategy, ...rest } = form;
    const bundles: unknown[] = [];
    const selectors: Fields[] = [];
    for (const row of asList(rows)) {
      const selector = asFields(pairs.toValues(asFields(row).selector));
      for (let left = repeatOf(row); left > 0 && bundles.length < MOST_BUNDLES; left--) {
        bundles.push(asFields(row).resources ?? []);
        selectors.push(selector);
      }
    }
    const topology = asFields(pairs.toValues(topologyStrategy));
    const isFilled = (labels: Fields) => Object.keys(labels).length > 0;
    return {
      ...rest,
      bundles,
      ...(selectors.some(isFilled) && { bundleLabelSelector: selectors }),
      ...(isFilled(topology) && { topologyStrategy: topology }),
    };
  },
  locate(form, path) {
    const [key, index, ...rest] = path;
    if (key === "topologyStrategy") return [key, ...pairs.locate(asFields(form)[key], path.slice(1))];
    if (key !== "bundles" && key !== "bundleLabelSelector") return path;
    const rows = asList(asFields(form).bundles);
    let end = 0;
    const row = rows.findIndex((row) => {
      end += repeatOf(row);
      return Number(index) < end;
    });
    if (row < 0) return ["bundles"];
    const part = key === "bundles" ? "resources" : "selector";
    return ["bundles", row, part, ...quantities.locate(valueAt(rows, [row, part]), rest)];
  },
};

/** As a number, it is shown in hours or minutes like other durations. */
const recurrence: Shape = {
  ...plain,
  toForm: (value) => (/^[1-9]\d{0,14}$/.test(asText(value)) ? Number(value) : value),
  toValues: (form) => (typeof form === "number" ? String(form) : form),
};

const reservationRequest = record({ capability: resource });

export const formShapes: Record<Kind, Shape> = {
  "placement-group": group,
  bundle: quantities,
  "call-options": record({ resources: quantities, labelSelector: pairs, group }),
  resource,
  "reservation-request": reservationRequest,
  reservation: record({ recurrence, requests: list(reservationRequest) }),
  "resource-sizing": record({ resources: resource }),
  "queue-configurations": record({
    effectiveMinCapacity: resource,
    effectiveMaxCapacity: resource,
    configuredMinCapacity: resource,
    configuredMaxCapacity: resource,
  }),
  "capacity-scheduler": plain,
  "ray-job": plain,
  application: plain,
};

export const hasForm = (kind: Kind): boolean => formShapes[kind] !== plain;

const nodeManagers = list(amounts("count", "label"));

/** A YARN cluster is a total or a list of nodes. */
const cluster: Shape = {
  toForm: (value) => (Array.isArray(value) ? nodeManagers : resource).toForm(value),
  toValues: (form) => (Array.isArray(form) ? nodeManagers : resource).toValues(form),
  locate: (form, path) => (Array.isArray(form) ? nodeManagers : resource).locate(form, path),
};

/** Files have names, which the checker has no use for. A map of keys stays one. */
const settings: Shape = {
  toForm(value) {
    if (typeof value === "string") return [{ text: value }];
    if (!Array.isArray(value)) return value;
    return value.map((file) => ({ text: typeof file === "string" ? file : JSON.stringify(file, null, 2) }));
  },
  toValues(form) {
    if (!Array.isArray(form)) return form;
    const texts = form.map((file) => asText(asFields(file).text));
    if (texts.every((text) => text.trim() === "")) return undefined;
    return texts.length === 1 ? texts[0] : texts;
  },
  locate: (form, path) => (Array.isArray(form) && typeof path[0] !== "number" ? [0, ...path] : path),
};

/** A field that has been emptied stays in the form, and gives no value. */
const trials: Shape = {
  ...plain,
  toValues: (form) =>
    isFields(form) ? Object.fromEntries(Object.entries(form).filter(([, value]) => value !== "")) : form,
};

export const contextShape = record({
  nodes: list(record({ resources: quantities, used: quantities, labels: pairs })),
  cluster,
  settings,
  partitions,
  values: trials,
});
