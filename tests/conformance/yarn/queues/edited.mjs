// Scheduler files after one change by `editQueues`, for Hadoop to load.
import { editQueues } from "willitfit";

/** Each edit, with what must hold of the queues that Hadoop then has. */
const EDITS = [
  (queue) => [
    { op: "rename", queue, name: "renamed" },
    (paths) => !paths.includes(queue) && paths.includes(queue.replace(/[^.]*$/, "renamed")),
  ],
  (queue) => [{ op: "remove", queue }, (paths) => !paths.includes(queue)],
  (queue) => [{ op: "add", queue, name: "added" }, (paths) => paths.includes(`${queue}.added`)],
  (queue) => [{ op: "stop", queue }, (paths) => paths.includes(queue)],
  (queue) => [{ op: "move", queue, parent: "root" }, (paths) => paths.includes(queue.replace(/.*\./, "root."))],
];

/** A case that Hadoop loads, after an edit of one of its queues. Empty if `editQueues` declines. */
export function editedCases({ pick }, { id, kind, input, context, expect }) {
  const [change, isMade] = pick(EDITS)(pick(Object.keys(expect.outcome.queues).filter((path) => path !== "root")));
  try {
    return [{ id: `${id} after ${JSON.stringify(change)}`, kind, input: editQueues(input, change), context, isMade }];
  } catch (refusal) {
    if (refusal instanceof TypeError) return [];
    throw refusal;
  }
}
