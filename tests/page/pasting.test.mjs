// Whatever is pasted or dropped, wherever, goes where it belongs.
import assert from "node:assert/strict";
import {
  button,
  choose,
  drop,
  editor,
  enterText,
  field,
  group,
  pageTest,
  part,
  paste,
  pasteHere,
  property,
  says,
} from "./support.mjs";
import {
  METRICS,
  queues,
  RAY_CLUSTER,
  RAY_SERVICE,
  RESERVATION_LIST,
  RESERVATIONS_ON,
  STUCK_STATUS,
} from "./texts.mjs";

const GOOD = queues({ queues: "a", "a.capacity": 100 });
const BAD = queues({ queues: "a", "a.capacity": 90 });
const SCRIPT = 'import ray\n\npg = placement_group([{"CPU": 1}])\n';

pageTest("a scheduler file pasted under another tab opens its own, and the next one replaces it", "", async (page) => {
  const { text } = await property(page, "draft");
  await paste(page, GOOD);
  await says(part(page, "notice"), "Checking the pasted text as a scheduler configuration");
  await says(part(page, "verdict"), "YARN would load this");
  await page.goBack();
  await says(part(page, "verdict"), "It cannot fit");
  assert.equal((await (await enterText(page)).innerText()).replace(/\s/g, ""), text.replace(/\s/g, ""));
  await paste(page, BAD);
  await says(part(page, "verdict"), "YARN would refuse this");
  assert.equal(await property(page, "value"), BAD);
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await property(page, "value"), GOOD);
});

pageTest("a whole file pasted at the caret of an example replaces it", "", async (page) => {
  await editor(page).locator("#text-input").click();
  await pasteHere(page, RAY_SERVICE);
  assert.equal(await property(page, "value"), RAY_SERVICE);
  await says(part(page, "problem"), "16");
  assert.ok(await group(page, "Nodes").getByRole("radio", { name: "From the text" }).isChecked());
});

pageTest("in one's own text, a fragment or one more request goes to the caret", "", async (page) => {
  await paste(page, SCRIPT);
  await page.keyboard.press("ControlOrMeta+End");
  for (const added of ["# a note\n", "ray.get(pg.ready())\n", "f.options(num_cpus=1).remote()\n"])
    await pasteHere(page, added);
  assert.equal(
    await property(page, "value"),
    `${SCRIPT}# a note\nray.get(pg.ready())\nf.options(num_cpus=1).remote()\n`,
  );
});

pageTest(
  "a whole file replaces one's own text, and can go to the caret instead",
  "#capacity-scheduler",
  async (page) => {
    await paste(page, GOOD);
    await page.keyboard.press("ControlOrMeta+End");
    await pasteHere(page, BAD);
    assert.equal(await property(page, "value"), BAD);
    await button(page, "Paste at the caret").click();
    assert.equal(await property(page, "value"), GOOD + BAD);
  },
);

pageTest(
  "a stuck cluster's status, pasted as the nodes, gives the verdict on the group that waits",
  "",
  async (page) => {
    await choose(page, "Examples", "Start blank");
    await group(page, "Nodes").getByRole("radio", { name: "Paste" }).check();
    await paste(page, STUCK_STATUS, "nodes");
    await says(part(page, "verdict"), "It cannot fit");
    assert.deepEqual((await property(page, "report")).value.bundles, Array(3).fill({ CPU: 2 }));
    assert.equal((await property(page, "context")).nodes, STUCK_STATUS);
  },
);

pageTest("beside a request of one's own, the group that waits is a click away", "", async (page) => {
  await paste(page, SCRIPT);
  await group(page, "Nodes").getByRole("radio", { name: "Paste" }).check();
  await paste(page, STUCK_STATUS, "nodes");
  assert.equal(await property(page, "value"), SCRIPT);
  await button(page, "Check it as a placement group").click();
  await says(part(page, "verdict"), "It cannot fit");
});

pageTest("a cluster pasted in the text or in a field becomes the nodes, and the request stays", "", async (page) => {
  await field(page, "Strategy").selectOption("STRICT_PACK");
  await paste(page, RAY_CLUSTER);
  await says(part(page, "node"), /2 of 8 free/);
  await button(part(page, "notice"), "Undo").click();
  await field(part(page, "form"), "Name").focus();
  await pasteHere(page, RAY_CLUSTER);
  await pasteHere(page, "-2");
  assert.equal((await property(page, "context")).nodes, RAY_CLUSTER);
  assert.match((await property(page, "value")).name, /^(train-2|-2train)$/);
});

pageTest("a YARN cluster pasted on a Ray tab opens a tab that uses it", "", async (page) => {
  await pasteHere(page, METRICS);
  await says(part(page, "notice"), "Using the pasted text as the cluster’s size");
  assert.deepEqual(
    [await property(page, "kind"), (await property(page, "context")).cluster],
    ["capacity-scheduler", METRICS],
  );
});

pageTest("files dropped together each find their place, in one step", "", async (page) => {
  await drop(page, page.locator("header"), {
    "yarn-site.xml": RESERVATIONS_ON,
    "notes.txt": "Buy milk",
    "queues.xml": BAD,
  });
  await says(part(page, "notice"), /Added yarn-site.xml to the settings. Checking queues.xml .* Left out notes.txt/);
  assert.deepEqual([await property(page, "value"), (await property(page, "context")).settings], [BAD, RESERVATIONS_ON]);
  await button(part(page, "notice"), "Undo").click();
  assert.equal((await property(page, "context")).settings, undefined);
});

pageTest("a file in UTF-16 is read by its byte-order mark", "", async (page) => {
  const buffer = Buffer.from(`\uFEFF${SCRIPT}`, "utf16le");
  await part(page, "request")
    .getByLabel("Open a file")
    .setInputFiles({ name: "train.py", mimeType: "text/plain", buffer });
  await says(part(page, "notice"), "train.py");
  assert.equal(await property(page, "value"), SCRIPT);
});

pageTest("a text that is nothing known changes nothing, and says so", "", async (page) => {
  const before = await property(page, "draft");
  await pasteHere(page, "Buy milk");
  await says(part(page, "notice"), "Found no request, cluster or settings");
  assert.deepEqual(await property(page, "draft"), before);
});

pageTest("yarn-site.xml is one of the settings, also beside a scheduler file", "#capacity-scheduler", async (page) => {
  await pasteHere(page, GOOD);
  await pasteHere(page, RESERVATIONS_ON);
  assert.deepEqual(
    [await property(page, "value"), (await property(page, "context")).settings],
    [GOOD, RESERVATIONS_ON],
  );
});

pageTest("a script that is dropped with its modules is followed into them", "", async (page) => {
  const model = (gpus) => `import ray\n\n@ray.remote(num_gpus=${gpus})\nclass Model:\n    pass\n`;
  const main = "import ray\nfrom models.big import Model\n\nray.init()\nmodel = Model.remote()\n";
  await drop(page, page.locator("header"), { "big.py": model(16), "cluster.yaml": RAY_CLUSTER, "main.py": main });
  assert.deepEqual([await property(page, "kind"), await property(page, "value")], ["ray-job", main]);
  await says(part(page, "problem"), "16");
  await drop(page, page.locator("header"), { "big.py": model(8) });
  await says(part(page, "notice"), /^\s*Following it into big.py/);
  assert.deepEqual([await property(page, "value"), (await property(page, "report")).status], [main, "fits"]);
});

pageTest("a list of reservations is what exists, not the request", "", async (page) => {
  await pasteHere(page, RESERVATION_LIST);
  await says(part(page, "notice"), "Using the pasted text as existing reservations");
  assert.equal((await property(page, "context")).existing, RESERVATION_LIST);
  assert.equal((await property(page, "report")).value.requests.length, 3);
});

pageTest("a manifest with another kind's request is the nodes of one's own request", "#call-options", async (page) => {
  await field(part(page, "form"), "Name").fill("mine");
  await pasteHere(page, RAY_SERVICE);
  assert.deepEqual(
    [(await property(page, "value")).name, (await property(page, "context")).nodes],
    ["mine", RAY_SERVICE],
  );
  await button(part(page, "notice"), /^Check it as/).click();
  assert.equal(await property(page, "value"), RAY_SERVICE);
});
