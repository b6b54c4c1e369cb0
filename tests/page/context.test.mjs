// What a request is checked against: the examples' clusters, one's own, and files of settings.
import assert from "node:assert/strict";
import {
  button,
  choose,
  drop,
  field,
  give,
  group,
  open,
  openTab,
  pageTest,
  part,
  paste,
  pasteHere,
  property,
  restart,
  says,
} from "./support.mjs";
import { queues, RAY_CLUSTER, RESERVATIONS_ON, site } from "./texts.mjs";

const settings = async (page) => (await property(page, "context")).settings;
const gpus = (page) => field(group(page, "Node type 0"), "GPU quantity");
const way = (page, section, name) => group(page, section).getByRole("radio", { name, exact: true });

const RESERVABLE = queues({ queues: "pipelines", "pipelines.capacity": 100, "pipelines.reservable": true });
const NOT_RESERVABLE = queues({ queues: "pipelines", "pipelines.capacity": 100 });

async function admitted(page) {
  await field(group(page, "Stage 2"), "Gang size").fill("5");
  await drop(page, page.locator("footer"), { "yarn-site.xml": RESERVATIONS_ON, "capacity-scheduler.xml": RESERVABLE });
  await says(part(page, "verdict"), "YARN would admit this");
}

pageTest(
  "files of settings replace the example's, and each is replaced or removed by itself",
  "#reservation",
  async (page) => {
    await admitted(page);
    assert.deepEqual(await settings(page), [RESERVATIONS_ON, RESERVABLE]);
    const lines = "yarn.resourcemanager.reservation-system.enable=false\n";
    await page
      .getByLabel("Replace yarn-site.xml")
      .setInputFiles({ name: "off.properties", mimeType: "text/plain", buffer: Buffer.from(lines) });
    await says(part(page, "problem"), "off.properties, line 1");
    await part(page, "problem").locator("[part=fix]").click();
    assert.deepEqual(await settings(page), [lines.replace("false", "true"), RESERVABLE]);
    await button(page, "Remove off.properties").click();
    assert.equal(await settings(page), RESERVABLE);
  },
);

for (const [how, bring] of Object.entries({
  "under its name": (page) => drop(page, group(page, "Settings"), { "capacity-scheduler.xml": NOT_RESERVABLE }),
  "under another name": (page) => drop(page, group(page, "Settings"), { "new (1).xml": NOT_RESERVABLE }),
  "by a paste": (page) => pasteHere(page, NOT_RESERVABLE),
})) {
  pageTest(`a newer scheduler file replaces the older, ${how}`, "#reservation", async (page) => {
    await admitted(page);
    await bring(page);
    await says(part(page, "notice"), "in place of the older capacity-scheduler.xml");
    await says(part(page, "verdict"), "YARN would refuse this");
    assert.deepEqual(await settings(page), [RESERVATIONS_ON, NOT_RESERVABLE]);
  });
}

pageTest("a problem in a closed file leads to its line", "#reservation", async (page) => {
  await drop(page, page.locator("footer"), { "a.xml": RESERVATIONS_ON.replace("true", "false"), "b.xml": RESERVABLE });
  await button(page, /^Go to a\.xml/).click();
  await page.waitForFunction(() => getSelection().toString() === "false");
});

pageTest("a sizing is judged in the queue that is named", "#resource-sizing", async (page) => {
  await field(page, "Memory").fill("5 GB");
  await drop(page, page.locator("footer"), {
    "yarn-site.xml": site({ "resourcemanager.placement-constraints.handler": "scheduler" }),
    "capacity-scheduler.xml": queues({ queues: "etl", "etl.capacity": 100, "etl.maximum-allocation-mb": 4096 }),
  });
  assert.equal((await property(page, "report")).status, "fails");
  await field(page, "Queue").fill("etl");
  await field(page, "Sent as").selectOption("resource-request");
  await says(part(page, "verdict"), "YARN would refuse this");
  await says(part(page, "problem"), "4096");
  await field(page, "Memory").fill("4 GB");
  await says(part(page, "verdict"), "YARN would grant");
});

pageTest("a cluster that is described once is used by every tab of its system", "", async (page) => {
  await openTab(page, "Task or actor");
  await openTab(page, "Placement group");
  await gpus(page).fill("8");
  await openTab(page, "Task or actor");
  assert.equal(await gpus(page).inputValue(), "8");
  await gpus(page).fill("16");

  // An undo of the request does not take back what another tab did to the cluster.
  await openTab(page, "Placement group");
  await field(part(page, "form"), "Name").fill("mine");
  await button(page, "Undo").click();
  await button(page, "Undo").click();
  assert.equal(await gpus(page).inputValue(), "16");

  await openTab(page, "Queues");
  await way(page, "Size", "Nodes").check();
  await field(group(page, "Node type 0"), "Nodes").fill("7");
  const next = await restart(page, "#resource-sizing");
  assert.deepEqual((await property(next, "context")).cluster, [{ memory: 65_536, vCores: 16, count: "7" }]);
  await openTab(next, "Task or actor");
  assert.equal(await gpus(next).inputValue(), "16");
});

pageTest("undoing a pasted cluster undoes it in every tab", "", async (page) => {
  await pasteHere(page, RAY_CLUSTER);
  await button(part(page, "notice"), "Undo").click();
  await openTab(page, "Task or actor");
  await says(part(page, "example"), "the example’s nodes");
});

pageTest("clusters have names, are kept, and can be switched between", "", async (page) => {
  await gpus(page).fill("8");
  await button(page, "My Ray cluster").click();
  await page.getByLabel("Name of this cluster").fill("staging");
  await page.keyboard.press("Escape");
  await choose(page, "staging", "New cluster");
  assert.equal((await property(page, "context")).nodes, undefined);
  await pasteHere(page, RAY_CLUSTER);

  const next = await restart(page, "#call-options");
  assert.equal((await property(next, "context")).nodes, RAY_CLUSTER);
  await choose(next, "My Ray cluster", "staging");
  await openTab(next, "Placement group");
  assert.equal(await gpus(next).inputValue(), "8");

  await choose(next, "staging", "Delete");
  assert.equal((await property(next, "context")).nodes, undefined);
  await choose(next, "Earlier", /^staging/);
  assert.equal(await gpus(next).inputValue(), "8");
});

pageTest("an example brings its cluster along, and leaves one's own as it is", "", async (page) => {
  await gpus(page).fill("8");
  await choose(page, "Examples", "A placement that PACK misses");
  await says(part(page, "verdict"), /Ray never finds how.*the example’s nodes/s);
  await button(part(page, "notice"), "Undo").click();
  await button(page, "Redo").click();
  await pasteHere(page, 'pg = placement_group([{"GPU": 8}])\n');
  assert.equal(await gpus(page).inputValue(), "8");
  await choose(page, "Examples", "Start blank");
  assert.equal(await gpus(page).inputValue(), "8");
});

pageTest("another browser tab's change to the cluster shows at once", "", async (page) => {
  await gpus(page).fill("8");
  await page.reload();
  const other = await page.context().newPage();
  await open(other, "#call-options");
  await gpus(other).fill("6");
  await says(part(page, "node"), "of 6 free");
});

pageTest("a new partition has no error", "#capacity-scheduler", async (page) => {
  const { problems } = await property(page, "report");
  await way(page, "Labelled partitions", "Compose").check();
  assert.deepEqual((await property(page, "report")).problems, problems);
  await field(page, "Node label").fill("gpu");
  assert.deepEqual((await property(page, "context")).partitions, { gpu: { memory: 102_400, vCores: 100 } });
});

pageTest("nodes that cannot be so have a problem", "", async (page) => {
  const node = { resources: { CPU: 4, GPU: 2 } };
  for (const fault of [{ used: { gpu: 1 } }, { used: { GPU: 3 } }, { minCount: 5, count: 2 }]) {
    await give(page, {
      value: { strategy: "PACK", bundles: [{ CPU: 1 }] },
      context: { nodes: [{ ...node, ...fault }] },
    });
    await says(part(page, "verdict"), "The cluster’s details have an error");
    assert.equal(await group(page, "Node type 0").locator("[aria-invalid=true]").count(), 1);
  }
});

pageTest(
  "a verdict that rests on the example's cluster says so, and a click drops it",
  "#reservation",
  async (page) => {
    const own = { ...(await property(page, "report")).value, queue: "root.prod.nightly" };
    await paste(page, JSON.stringify(own).replace('"concurrency":4', '"concurrency":5'));
    await page.reload();
    await says(part(page, "verdict"), /YARN would refuse this.*the example’s cluster size and settings/s);
    await button(page, "Drop them").click();
    await says(part(page, "verdict"), "Not checked against");
    assert.deepEqual([await property(page, "context"), (await property(page, "report")).ok], [{}, true]);
    await button(part(page, "notice"), "Undo").click();

    await field(group(page, "Size"), "Vcores").fill("64");
    await says(part(page, "example"), "the example’s settings.");
    await button(page, "Drop them").click();
    assert.deepEqual(Object.keys(await property(page, "context")), ["cluster"]);
  },
);

pageTest("Ray's example nodes are named as such until they are one's own", "", async (page) => {
  await paste(page, 'placement_group([{"GPU": 1}])');
  await says(part(page, "verdict"), /It fits.*the example’s nodes/s);
  await field(group(page, "Node type 0"), "GPU quantity").fill("8");
  await part(page, "example").waitFor({ state: "detached" });
  await page.keyboard.press("ControlOrMeta+z");
  await button(page, "Drop them").click();
  assert.deepEqual(await property(page, "context"), { api: "python" });
});
