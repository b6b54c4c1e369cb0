// What the element shows for each kind. A new kind needs an entry here, and a shape in model/shapes.ts.

import type { Kind } from "../../api.js";
import { applicationResults } from "./application.js";
import { jobInputs } from "./job-inputs.js";
import { callResults, placementResults } from "./placement.js";
import { queueEditor, queueFix, queueResults } from "./queues.js";
import { bundleForm, callForm, groupForm, groupOptions } from "./ray-forms.js";
import { jobResults } from "./ray-job.js";
import { reservationResults } from "./reservation.js";
import { sizingResults } from "./sizing.js";
import type { Editors } from "./view.js";
import { queueForm, requestForm, reservationForm, resourceForm, sizingForm, sizingOptions } from "./yarn-forms.js";

/** A pasted cluster that the shown kind has no use for goes to the first kind here that has. */
export const EDITORS: Editors = {
  "placement-group": {
    title: "Placement group",
    noun: "a placement group",
    system: "Ray",
    takes: "a Python script, Serve or KubeRay YAML, ray status or a log, or JSON",
    cluster: ["nodes"],
    form: groupForm,
    options: groupOptions,
    results: placementResults,
  },
  bundle: { title: "Bundle", noun: "a bundle", system: "Ray", cluster: [], form: bundleForm },
  "call-options": {
    title: "Call",
    noun: "a task or an actor",
    system: "Ray",
    takes: ".options(…), @ray.remote(…) or JSON",
    cluster: ["nodes"],
    form: callForm,
    results: callResults,
  },
  "ray-job": {
    title: "Ray job",
    noun: "a Ray job",
    system: "Ray",
    takes: "a Python script or notebook, a launch command, a Serve config, or a RayJob or RayService",
    cluster: ["nodes"],
    isProgram: true,
    editableResults: jobInputs,
    results: jobResults,
  },
  "capacity-scheduler": {
    title: "Scheduler configuration",
    noun: "a scheduler configuration",
    system: "YARN",
    takes: "capacity-scheduler.xml, key=value lines, a /scheduler-conf reply or Ambari’s JSON",
    cluster: ["cluster", "partitions", "settings", "previous"],
    download: { name: "capacity-scheduler.xml", format: "xml" },
    editableResults: queueEditor,
    results: queueResults,
    firstFix: queueFix,
  },
  reservation: {
    title: "Reservation",
    noun: "a reservation",
    system: "YARN",
    takes: "a REST body, as JSON or XML",
    cluster: ["cluster", "settings", "existing"],
    form: reservationForm,
    results: reservationResults,
  },
  "resource-sizing": {
    title: "Sizing",
    noun: "a sizing",
    system: "YARN",
    cluster: ["cluster", "settings"],
    form: sizingForm,
    options: sizingOptions,
    results: sizingResults,
  },
  application: {
    title: "Application",
    noun: "a YARN application",
    system: "YARN",
    takes: "a spark-submit or hadoop jar command, a PySpark script, spark-defaults.conf or mapred-site.xml",
    cluster: ["cluster", "settings"],
    isProgram: true,
    editableResults: jobInputs,
    results: applicationResults,
  },
  resource: { title: "Resource", noun: "a resource", system: "YARN", cluster: [], form: resourceForm },
  "reservation-request": {
    title: "Reservation request",
    noun: "a stage of a reservation",
    system: "YARN",
    cluster: [],
    form: requestForm,
  },
  "queue-configurations": {
    title: "Queue record",
    noun: "a queue record",
    system: "YARN",
    cluster: [],
    form: queueForm,
  },
};

export const isKind = (name: string): name is Kind => Object.hasOwn(EDITORS, name);
