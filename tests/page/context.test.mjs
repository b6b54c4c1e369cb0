// What a request is checked against: the examples' clusters, and files of settings.
import assert from "node:assert/strict";
import { button, editor, field, give, group, pageTest, part, paste, property, says } from "./support.mjs";

const xml = (key, value, more = "") =>
  `<?xml version="1.0"?>\n<configuration><property><name>yarn.scheduler.${key}</name><value>${value}</value>${more}</property></configuration>`;
const FILES = {
  "memory.xml": xml("minimum-allocation-mb", 5000),
  "vcores.xml": xml("minimum-allocation-vcores", 3),
  "final.xml": xml("minimum-allocation-vcores", 3, "<final>true</final>"),
};
const value = { resources: { memory: 1, vCores: 1 } };

const settings = async (page) => (await property(page, "context")).settings;

async function pick(page, ...names) {
  const files = names.map((name) => ({ name, mimeType: "text/xml", buffer: Buffer.from(FILES[name]) }));
  await page.getByLabel("Add files").setInputFiles(files);
  await says(part(page, "notice"), names.at(-1));
}

async function holdsBoth(page) {
  assert.equal(await settings(page), `${FILES["memory.xml"]}\n\n${FILES["vcores.xml"]}\n`);
  assert.equal((await property(page, "report")).outcome.granted.memory, 5000);
}

pageTest("files of settings replace the example's, and then follow one another", "#resource-sizing", async (page) => {
  await pick(page, "memory.xml");
  await pick(page, "vcores.xml");
  await holdsBoth(page);
  await pick(page, "memory.xml");
  await says(part(page, "notice"), "nothing new");
  await holdsBoth(page);
});

pageTest("files of settings are picked or dropped together", "#resource-sizing", async (page) => {
  await pick(page, "memory.xml", "vcores.xml");
  await holdsBoth(page);
  await button(part(page, "notice"), "Undo").click();
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const name of ["memory.xml", "vcores.xml"]) transfer.items.add(new File([files[name]], name));
    return transfer;
  }, FILES);
  await editor(page).locator("#text-settings").dispatchEvent("drop", { dataTransfer });
  await says(part(page, "notice"), "Added memory.xml and vcores.xml");
  await holdsBoth(page);
  await editor(page).locator("#text-input").dispatchEvent("drop", { dataTransfer });
  await says(part(page, "notice"), "one file at a time");
});

pageTest("typed lines stay when XML is added, unless the XML would lose by it", "#resource-sizing", async (page) => {
  const typed = "# mine\nyarn.resourcemanager.placement-constraints.handler=scheduler";
  await give(page, { value, context: { settings: typed } });
  await pick(page, "memory.xml");
  const joined = `${typed}\n\nyarn.scheduler.minimum-allocation-mb=5000\n`;
  assert.equal(await settings(page), joined);
  await pick(page, "final.xml");
  await says(part(page, "notice"), "the formats differ");
  assert.equal(await settings(page), joined);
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
