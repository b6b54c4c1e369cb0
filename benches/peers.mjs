// The same rules in each peer, with strict keys. Each checker gives the messages for a list of rows.
import Ajv from "ajv";
import { type } from "arktype";
import * as v from "valibot";
import * as z from "zod";

const INT_MAX = 2 ** 31 - 1;

/** The rules that span fields, written by hand, which is the fastest form in every peer. */
const ACROSS_FIELDS = {
  "reservation-request": ({ numContainers, concurrency = 1 }) =>
    numContainers % concurrency !== 0 && `${numContainers} containers do not divide into gangs of ${concurrency}`,
  "resource-sizing": () => false,
  bundle: ({ GPU }) => GPU > 1 && !Number.isInteger(GPU) && `${GPU} GPU must be whole`,
};

function ajv(kind) {
  const whole = (minimum, maximum) => ({ type: "integer", minimum, maximum });
  const object = (properties, required, additionalProperties = false) => ({
    type: "object",
    properties,
    required,
    additionalProperties,
  });
  const resource = object({ memory: whole(0), vCores: whole(0, INT_MAX) }, ["memory", "vCores"], whole(0));
  const count = whole(1, INT_MAX);
  const items = {
    "reservation-request": object(
      { capability: resource, numContainers: count, concurrency: count, duration: whole() },
      ["capability", "numContainers"],
    ),
    "resource-sizing": object({ numAllocations: count, resources: resource }, ["resources"]),
    bundle: object({}, [], { type: "number", exclusiveMinimum: 0 }),
  }[kind];
  const validate = new Ajv({ allErrors: true }).compile({ type: "array", items });
  return (rows) => (validate(rows) ? [] : validate.errors.map((error) => error.message));
}

function zod(kind) {
  const amount = z.int().min(0);
  const resource = z.object({ memory: amount, vCores: z.int32().min(0) }).catchall(amount);
  const count = z.int32().min(1);
  const item = {
    "reservation-request": z.strictObject({
      capability: resource,
      numContainers: count,
      concurrency: count.optional(),
      duration: z.int().optional(),
    }),
    "resource-sizing": z.strictObject({ numAllocations: count.optional(), resources: resource }),
    bundle: z.record(z.string(), z.number().positive()),
  }[kind];
  const list = z.compile(z.array(item));
  return (rows) => list.safeParse(rows).error?.issues.map((issue) => issue.message) ?? [];
}

function valibot(kind) {
  const whole = (...bounds) => v.pipe(v.number(), v.integer(), ...bounds);
  const amount = whole(v.minValue(0));
  const resource = v.objectWithRest({ memory: amount, vCores: whole(v.minValue(0), v.maxValue(INT_MAX)) }, amount);
  const count = whole(v.minValue(1), v.maxValue(INT_MAX));
  const item = {
    "reservation-request": v.strictObject({
      capability: resource,
      numContainers: count,
      concurrency: v.optional(count),
      duration: v.optional(whole()),
    }),
    "resource-sizing": v.strictObject({ numAllocations: v.optional(count), resources: resource }),
    bundle: v.record(v.string(), v.pipe(v.number(), v.gtValue(0))),
  }[kind];
  const list = v.array(item);
  return (rows) => v.safeParse(list, rows).issues?.map((issue) => issue.message) ?? [];
}

function arktype(kind) {
  const amount = "number.integer >= 0";
  const resource = { memory: amount, vCores: `0 <= number.integer <= ${INT_MAX}`, "[string]": amount };
  const count = `1 <= number.integer <= ${INT_MAX}`;
  const item = {
    "reservation-request": {
      "+": "reject",
      capability: resource,
      numContainers: count,
      "concurrency?": count,
      "duration?": "number.integer",
    },
    "resource-sizing": { "+": "reject", "numAllocations?": count, resources: resource },
    bundle: { "[string]": "number > 0" },
  }[kind];
  const list = type(item).array();
  return (rows) => {
    const result = list(rows);
    return result instanceof type.errors ? Array.from(result, (error) => error.message) : [];
  };
}

export function peers(kind) {
  const across = ACROSS_FIELDS[kind];
  const complete = (shape) => (rows) => {
    const messages = shape(rows);
    for (const row of rows) {
      const message = across(row);
      if (message) messages.push(message);
    }
    return messages;
  };
  const makers = { Ajv: ajv, ArkType: arktype, Valibot: valibot, Zod: zod };
  return Object.entries(makers).map(([name, make]) => [name, complete(make(kind))]);
}
