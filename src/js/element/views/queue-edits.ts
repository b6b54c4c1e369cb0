// Changes to the queues. The checker works out which keys each one touches.

import { editQueues, type QueueEdit, type Report } from "../../api.js";
import { withText } from "../model/draft.js";
import type { View } from "./view.js";

export type Layout = NonNullable<Report<"capacity-scheduler">["outcome"]>;
export type Queue = Layout["tree"][number];

/** The text before a run of changes to the queues, and after it. */
type Run = { from?: string; to?: string };

/** The file as it was given, if it has been changed since by `changeQueues` alone. */
export function textBeforeChanges(view: View): string | undefined {
  const { from, to } = view.setting<Run>("queue changes", {});
  return to === view.draft.text ? from : undefined;
}

/** Gives the reason if the change cannot be made. */
export function changeQueues(view: View, edit: QueueEdit, how: Parameters<View["edit"]>[1]): string | undefined {
  try {
    const text = editQueues(view.draft.text, edit);
    if (text === view.draft.text) return undefined;
    view.choose("queue changes", { from: textBeforeChanges(view) ?? view.draft.text, to: text });
    view.edit(withText(view.draft, text), how);
    return undefined;
  } catch (error) {
    if (error instanceof TypeError) return error.message;
    throw error;
  }
}

/** As `changeQueues`, with any reason shown as a notice. */
export function changeQueuesOrSay(view: View, edit: QueueEdit, how: Parameters<View["edit"]>[1]): void {
  const refusal = changeQueues(view, edit, how);
  if (refusal) view.say(refusal);
}
