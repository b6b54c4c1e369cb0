// What can be done to one queue. It opens under the queue's row, so that the table stays plain.

import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { QueueEdit } from "../../api.js";
import { slotName } from "../model/paths.js";
import { addButton, type Content, optionList, remark, typedIn } from "./controls.js";
import { icon } from "./icons.js";
import { changeQueues, changeQueuesOrSay, type Layout, type Queue } from "./queue-edits.js";
import { keepShareOf, shareId } from "./queue-shares.js";
import type { View } from "./view.js";

type Question = "add" | "rename" | "move";

interface Opened {
  readonly path: string;
  /** Absent while the actions are listed. */
  readonly question?: Question;
  readonly answer?: string;
  readonly refusal?: string;
}

const ANSWER_ID = "queue-answer";
const QUESTIONS = {
  add: { label: "Name of the new queue", submit: "Add" },
  rename: { label: "New name", submit: "Rename" },
  move: { label: "New parent", submit: "Move" },
};

const opened = (view: View) => view.setting<Opened | undefined>("opened queue", undefined);
const toggleId = (path: string) => slotName(["actions", path]);

/** Turns the table to a queue's row, once the report has it, and focuses a control. */
async function focusIn(view: View, path: string, id: string): Promise<void> {
  await view.session.caughtUp;
  await view.host.redraw();
  if (!view.host.find(id)) {
    const layout = view.session.analysis?.report.outcome as Layout | undefined;
    const row = layout?.tree.findIndex((queue) => queue.path === path) ?? 0;
    view.choose("sorting", {});
    view.turnToItem(["queue table"], Math.max(row, 0));
    await view.host.redraw();
  }
  const control = view.host.find(id);
  control?.focus();
  if (control instanceof HTMLInputElement) control.select();
}

function close(view: View, path: string, id = toggleId(path)): void {
  view.choose("opened queue", undefined);
  void focusIn(view, path, id);
}

function ask(view: View, path: string, question: Question, answer = ""): void {
  view.choose("opened queue", { path, question, answer });
  void focusIn(view, path, ANSWER_ID);
}

/** The edit that an answer asks for, the path that the queue then has, and what to say of it. */
function answered({ path, parent, name }: Queue, question: Question, answer: string): [QueueEdit, string, string] {
  switch (question) {
    case "add":
      return [{ op: "add", queue: path, name: answer }, `${path}.${answer}`, `Added ${path}.${answer}`];
    case "rename":
      return [{ op: "rename", queue: path, name: answer }, `${parent}.${answer}`, `Renamed ${path} to ${answer}`];
    case "move":
      return [{ op: "move", queue: path, parent: answer }, `${answer}.${name}`, `Moved ${name} under ${answer}`];
  }
}

const otherParents = ({ tree }: Layout, queue: Queue): string[] =>
  tree.map(({ path }) => path).filter((path) => path !== queue.parent && !`${path}.`.startsWith(`${queue.path}.`));

function questionForm(view: View, layout: Layout, queue: Queue, state: Opened, question: Question): TemplateResult {
  const { answer = "", refusal } = state;
  const submit = () => {
    const [edit, path, notice] = answered(queue, question, answer.trim());
    const refusal = changeQueues(view, edit, { notice });
    if (refusal) return view.choose("opened queue", { ...state, refusal });
    if (question === "rename") return close(view, path);
    // A queue in a new place needs its share next.
    keepShareOf(view, path);
    close(view, path, shareId(path, "capacity"));
  };
  const type = (event: Event) => view.choose("opened queue", { ...state, answer: typedIn(event), refusal: undefined });
  const submitOnEnter = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    submit();
  };
  const control =
    question === "move"
      ? html`<select id=${ANSWER_ID} @change=${type}>
          ${optionList(
            otherParents(layout, queue).map((path) => [path, path]),
            answer,
          )}
        </select>`
      : html`<input id=${ANSWER_ID} autocomplete="off" autocapitalize="off" spellcheck="false"
          aria-invalid=${refusal !== undefined} .value=${live(answer)} @input=${type} @keydown=${submitOnEnter} />`;
  return html`<label class="inline"><span>${QUESTIONS[question].label}</span>${control}</label>
    <button type="button" class="fix" @click=${submit}>${QUESTIONS[question].submit}</button>
    <button type="button" class="quiet" @click=${() => close(view, queue.path)}>Cancel</button>
    <div role="alert">${refusal ? remark("error", refusal) : nothing}</div>`;
}

function actions(view: View, layout: Layout, queue: Queue): TemplateResult {
  const { path, parent, name, stopped, leaf } = queue;
  const button = (label: string, run: () => void) => html`<button type="button" @click=${run}>${label}</button>`;
  const act = (op: "start" | "stop" | "remove", notice: string) => () => {
    changeQueuesOrSay(view, { op, queue: path }, { notice });
    close(view, op === "remove" ? (parent ?? path) : path);
  };
  const add = button("Add a queue under it", () => ask(view, path, "add"));
  const run = stopped
    ? button("Start", act("start", `Started ${path}`))
    : button("Stop", act("stop", `Stopped ${path}`));
  if (parent === null) return html`${add}${run}`;
  const [elsewhere] = otherParents(layout, queue);
  return html`${add} ${button("Rename", () => ask(view, path, "rename", name))}
  ${elsewhere ? button("Move", () => ask(view, path, "move", elsewhere)) : nothing} ${run}
  ${button("Remove", act("remove", `Removed ${path}${leaf ? "" : " and the queues under it"}`))}`;
}

export function actionsToggle(view: View, { path }: Queue): TemplateResult {
  const isOpen = opened(view)?.path === path;
  const toggle = () => view.choose("opened queue", isOpen ? undefined : { path });
  return html`<button type="button" id=${toggleId(path)} class="quiet square" aria-label="Change ${path}"
    title="Add, rename, move, stop or remove" aria-expanded=${isOpen} @click=${toggle}>${icon("more")}</button>`;
}

export function actionsRow(view: View, layout: Layout, queue: Queue, columns: number): Content {
  const state = opened(view);
  if (state?.path !== queue.path) return nothing;
  const closeOnEscape = (event: KeyboardEvent) => event.key === "Escape" && close(view, queue.path);
  return html`<tr class="opened"><td colspan=${columns}>
    <div class="queue-actions" role="group" aria-label="Changes to ${queue.path}" @keydown=${closeOnEscape}>
      ${state.question ? questionForm(view, layout, queue, state, state.question) : actions(view, layout, queue)}
    </div>
  </td></tr>`;
}

export const addQueueButton = (view: View, { tree: [root] }: Layout): Content =>
  root ? html`<div class="adders">${addButton("Add queue", () => ask(view, root.path, "add"))}</div>` : nothing;
