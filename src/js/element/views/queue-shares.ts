// The written shares of a queue as fields, and the offer to make its siblings fit round the last one typed.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Problem } from "../../api.js";
import { slotName } from "../model/paths.js";
import { type Content, typedIn } from "./controls.js";
import { changeQueuesOrSay, type Queue } from "./queue-edits.js";
import type { View } from "./view.js";

export const SHARES = ["capacity", "maximum"] as const;
type Share = (typeof SHARES)[number];

export const shareId = (path: string, share: Share): string => slotName([share, path]);

/** Rebalancing will keep this queue's capacity. */
export const keepShareOf = (view: View, path: string): void => view.choose("kept share", path);

function problemsWith(view: View, queue: Queue, label: string, share: Share): Problem[] {
  const key = queue.shares[label]?.[`${share}Key`];
  return key ? view.findings(["form", key]).map(({ problem }) => problem) : [];
}

/** By parent. The checker puts a sum's problem on one child, but it is all of theirs. */
type Sums = Map<Queue["parent"], Problem>;

export function missedSums(view: View, queues: readonly Queue[], label: string): Sums {
  const sums: Sums = new Map();
  for (const queue of queues) {
    const sum = problemsWith(view, queue, label, "capacity").find(({ rule }) => rule === "yarn/capacity-sum");
    if (sum) sums.set(queue.parent, sum);
  }
  return sums;
}

export function shareInput(view: View, queue: Queue, label: string, share: Share, sums: Sums): TemplateResult {
  const id = shareId(queue.path, share);
  const [own] = problemsWith(view, queue, label, share);
  const problem = own ?? (share === "capacity" ? sums.get(queue.parent) : undefined);
  // The field shows what was typed while it has the focus, since the report may lag or trim it.
  const typing = view.setting<{ id?: string; text?: string }>("share", {});
  const type = (event: Event) => {
    const value = typedIn(event);
    view.choose("share", { id, text: value });
    if (share === "capacity") keepShareOf(view, queue.path);
    changeQueuesOrSay(view, { op: share, queue: queue.path, label, value }, { typingIn: id });
  };
  return html`<input id=${id} class=${problem?.severity ?? ""} part="input" autocomplete="off" spellcheck="false"
    aria-label="${share === "maximum" ? "maximum-capacity" : share} of ${queue.path}"
    aria-invalid=${problem?.severity === "error"} title=${problem?.message ?? nothing} placeholder="unset" size="5"
    .value=${live((typing.id === id ? typing.text : queue.shares[label]?.[share]) ?? "")}
    @input=${type} @blur=${() => view.choose("share", {})} />`;
}

/** Offered for a sum that misses among the siblings of the last share typed. With `about`, only if it is that problem. */
export function rebalanceButton(view: View, queues: readonly Queue[], label: string, about?: Problem): Content {
  const kept = queues.find(({ path }) => path === view.setting("kept share", ""));
  const written = kept?.shares[label]?.capacity;
  if (!kept || !written) return nothing;
  const family = queues.filter(({ parent }) => parent === kept.parent);
  const sum = missedSums(view, family, label).get(kept.parent);
  if (family.length < 2 || !sum || sum !== (about ?? sum)) return nothing;
  const rebalance = () => {
    const notice = `Scaled the siblings of ${kept.path}`;
    changeQueuesOrSay(view, { op: "rebalance", queue: kept.path, label }, { notice });
  };
  return html`<p class="fixes rebalance" part="rebalance">
    <button type="button" class="fix" part="fix" @click=${rebalance}>Keep ${written} for ${kept.name}, and scale the others</button>
  </p>`;
}
