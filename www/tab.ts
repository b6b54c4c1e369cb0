// One of the page's tabs: its editor, kept in step with the saved draft and the cluster in use.

import type { Draft, WillItFitElement } from "willitfit/element/slim";
import { isExampleValue } from "../src/js/element/model/draft.js";
import { same } from "../src/js/element/model/paths.js";
import { EDITORS } from "../src/js/element/views/editors.js";
import {
  clusterCalled,
  clusterDescribedBy,
  clusterOf,
  clustersFor,
  isEmpty,
  lastChosen,
  ownPart,
  saveCluster,
  useInEveryTab,
  useInTab,
  withCluster,
  withPart,
} from "./clusters.js";
import { putDraft, restoreDraft, withoutCluster } from "./drafts.js";
import { keepEarlier } from "./earlier.js";
import { EXAMPLES, type Example, exampleContexts, exampleDraft, type PageKind } from "./examples.js";
import type { Cluster } from "./storage.js";

export type Editor = WillItFitElement<PageKind>;

export class Tab {
  readonly editor: Editor;
  readonly kind: PageKind;
  /** What there was just before an edit that replaces something whole. */
  #replaced: { draft: Draft; cluster: Cluster | undefined } | undefined;
  #hasNewRequest = false;

  /** `changed` is called when there is something to save. */
  constructor(editor: Editor, changed: () => void) {
    const { kind } = editor;
    [this.editor, this.kind] = [editor, kind];
    editor.draft = withCluster(kind, restoreDraft(kind) ?? exampleDraft(kind, EXAMPLES[kind][0]), clusterOf(kind));
    editor.addEventListener("beforereplace", () => {
      this.#replaced = { draft: editor.draft, cluster: clusterOf(kind) };
    });
    editor.addEventListener("input", () => {
      this.#followEdit();
      this.#keepReplaced();
      changed();
    });
    // Only now is it known whether the text brings nodes of its own.
    editor.addEventListener("change", () => {
      this.#returnToOwnCluster();
      this.#followEdit();
      changed();
    });
  }

  /** Takes in what has been done to the clusters elsewhere. */
  refresh(): void {
    const [{ kind, editor }, cluster] = [this, clusterOf(this.kind)];
    if (withCluster(kind, editor.draft, cluster) !== editor.draft)
      editor.rebase((draft) => withCluster(kind, draft, cluster));
  }

  /** A cluster that someone chooses is not mixed with an example's. */
  dropExampleCluster(): void {
    const { kind, editor } = this;
    const isExample = ([key, value]: [string, unknown]) =>
      EDITORS[kind].cluster.some((own) => own === key) && isExampleValue(exampleContexts(kind), key, value);
    const { draft } = editor;
    const context = Object.fromEntries(Object.entries(draft.context).filter((entry) => !isExample(entry)));
    editor.rebase((step) => (step === draft ? { ...step, context } : step));
    putDraft(kind, editor.draft);
  }

  /** An example that comes with no cluster is checked against the one in use. */
  loadExample(example: Example): void {
    const { kind, editor } = this;
    const draft = { ...exampleDraft(kind, example), inUtc: editor.draft.inUtc };
    const hasCluster = EDITORS[kind].cluster.some((key) => key in draft.context);
    editor.adopt(
      hasCluster ? draft : withCluster(kind, draft, clusterOf(kind) ?? lastChosen(kind)),
      `Loaded “${example.title}”`,
    );
  }

  /** Takes a link's draft with its own cluster, or an earlier one with the cluster that it used. */
  adopt(draft: Draft, notice: string): void {
    const cluster = clusterCalled(draft.cluster) ?? clusterOf(this.kind);
    this.editor.adopt(draft.cluster === undefined ? draft : withCluster(this.kind, draft, cluster), notice);
  }

  #followEdit(): void {
    const { kind, editor } = this;
    const { draft } = editor;
    const named = clusterCalled(draft.cluster);
    if (named && named === clusterOf(kind)) {
      const edited = withPart(kind, named, draft);
      if (edited !== named) saveCluster(edited);
    } else if (named) {
      // An undo has gone back to another cluster, of which its copy may be old.
      useInTab(kind, named);
      editor.rebase((step) => (step === draft ? withCluster(kind, step, named) : step));
    } else {
      this.#nameCluster(draft);
    }
    putDraft(kind, editor.draft);
  }

  /** Whatever is described in place of an example's cluster becomes the cluster of every tab. */
  #nameCluster(draft: Draft): void {
    const { kind, editor } = this;
    const known = clustersFor(kind);
    const cluster = clusterDescribedBy(kind, draft);
    if (!cluster) {
      useInTab(kind, undefined);
      return;
    }
    useInEveryTab(cluster);
    // The steps that led to a new cluster are its own, so undoing them empties it in every tab.
    const ledToIt = (step: Draft) => !known.includes(cluster) && step.cluster === draft.cluster;
    editor.rebase((step) => (step === draft || ledToIt(step) ? { ...step, cluster: cluster.id } : step));
  }

  #keepReplaced(): void {
    const [{ kind, editor }, old] = [this, this.#replaced];
    this.#replaced = undefined;
    if (!old) return;
    this.#hasNewRequest = old.draft.text !== editor.draft.text || !same(old.draft.form, editor.draft.form);
    if (this.#hasNewRequest) keepEarlier({ kind, draft: withoutCluster(kind, old.draft) });
    const { cluster } = old;
    if (cluster && !isEmpty(cluster) && !same(clusterCalled(cluster.id)?.context, cluster.context))
      keepEarlier({ cluster });
  }

  /** A request of one's own, pasted over an example, is meant for one's own cluster. */
  #returnToOwnCluster(): void {
    const { kind, editor } = this;
    const [{ draft }, cluster] = [editor, lastChosen(kind)];
    const isLoose = draft.cluster === undefined && !draft.isExample && draft.implied.nodes === undefined;
    if (this.#hasNewRequest && isLoose && cluster && draft.lead === "text" && isEmpty(ownPart(kind, draft))) {
      useInTab(kind, cluster);
      editor.rebase((step) => (step === draft ? withCluster(kind, step, cluster) : step));
    }
    this.#hasNewRequest = false;
  }
}
