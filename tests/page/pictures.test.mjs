import assert from "node:assert/strict";
import { button, editor, field, give, group, hasFocus, pageTest, part, property, says } from "./support.mjs";

const PREFIX = "yarn.scheduler.capacity.root.";

pageTest("the nodes show their bundles and what is left over", "", async (page) => {
  const context = { api: "python", nodes: [{ name: "big", resources: { CPU: 4 } }] };
  await give(page, { value: { strategy: "PACK", bundles: [{ CPU: 1 }, { CPU: 2 }] }, context });
  await says(part(page, "node"), /big.*1 of 4 free.*Bundle 0.*Bundle 1/s);
  assert.equal(await part(page, "node").locator("rect.colour-1").getAttribute("width"), "50.00%");
  await field(group(page, "Bundle 1"), "CPU quantity").fill("5");
  await says(part(page, "placement"), /Left over.*5 CPU/s);
});

pageTest("the four strategies stand side by side, and one click switches", "", async (page) => {
  const context = { api: "python", nodes: [{ count: 2, resources: { GPU: 2 } }] };
  await give(page, { value: { strategy: "PACK", bundles: Array(3).fill({ GPU: 0.6 }) }, context });
  await says(part(page, "strategies"), /PACK\s+Missed\s+SPREAD\s+Fits\s+STRICT_PACK.*STRICT_SPREAD\s+Cannot fit/s);
  await button(part(page, "strategies"), /^SPREAD/).click();
  await says(part(page, "verdict"), "It fits");
});

pageTest("a suggestion makes the opening example fit", "", async (page) => {
  await says(part(page, "verdict"), "It cannot fit");
  await part(page, "suggestions").getByRole("button").first().click();
  await says(part(page, "verdict"), "It fits");
});

pageTest("a suggestion can add to the composed cluster", "", async (page) => {
  await button(part(page, "suggestions"), /node like gpu-worker/).click();
  await says(part(page, "verdict"), "It fits");
  assert.equal(await field(group(page, "Node type 0"), "Nodes").inputValue(), "3");
});

pageTest("the timeline draws each stage under the plan, and marks a shortage", "#reservation", async (page) => {
  await field(group(page, "Stage 2"), "Gang size").fill("5");
  await says(part(page, "verdict"), "YARN would admit this");
  assert.equal(await part(page, "timeline").locator("svg.timeline path").count(), 3);
  await says(part(page, "timeline"), /Plan: 262,144 MB.*Stage 1.*up to 196,608 MB/s);
  await field(group(page, "Stage 1"), "Containers").fill("240");
  await says(part(page, "timeline"), "Runs short");
});

pageTest("a sizing says what is asked, granted and wasted", "#resource-sizing", async (page) => {
  await says(part(page, "grant"), /Asked for 4,500 MB\s*granted 5,120 MB.*Wasted\s*12,400 MB/s);
  await field(page, "Memory").fill("8196");
  await says(part(page, "grant"), /granted 8,192 MB.*Cut to the maximum/s);
  await says(part(page, "ordinary").locator(".error"), "8192");
});

const layout = (a, b) =>
  [
    "<configuration>",
    "\t<!-- agreed with finance -->",
    `\t<property><name>${PREFIX}queues</name><value>a,b</value></property>`,
    `\t<property><name>${PREFIX}a.capacity</name><value>${a}</value></property>`,
    `\t<property><name>${PREFIX}b.capacity</name><value>${b}</value></property>`,
    "</configuration>",
  ].join("\r\n");

pageTest("a share edited in the table edits the file and nothing else", "#capacity-scheduler", async (page) => {
  const file = { name: "capacity-scheduler.xml", mimeType: "text/xml", buffer: Buffer.from(layout(60, 50)) };
  await part(page, "request").getByLabel("Open a file").setInputFiles(file);
  await says(part(page, "problem"), "110");
  await button(page, "Absolute capacity").click();
  const names = () => part(page, "queue-table").getByRole("rowheader").allInnerTexts();
  assert.deepEqual(await names(), ["root", "root.a", "root.b"]);

  const share = field(page, "capacity of root.a");
  await share.fill("");
  await share.pressSequentially("30");
  assert.ok(await hasFocus(share));
  assert.deepEqual(await names(), ["root", "root.a", "root.b"]);
  await field(page, "capacity of root.b").fill("70");
  assert.equal(await property(page, "value"), layout(30, 70));
  await says(part(page, "queue-tree"), /a\s+30% to 100%\s+b\s+70% to 100%/);
  await says(part(page, "verdict"), "YARN would load this");
  await button(page, "Undo").focus();
  assert.deepEqual(await names(), ["root", "root.b", "root.a"]);
});

pageTest("a dropped file is checked as a refresh of the running one", "#capacity-scheduler", async (page) => {
  await give(page, { context: { cluster: { memory: 102_400, vCores: 100 }, previous: layout(50, 50) } });
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "capacity-scheduler.xml"));
      return transfer;
    },
    layout(30, 70),
  );
  await editor(page).locator("#text-input").dispatchEvent("drop", { dataTransfer });
  await says(part(page, "changes"), /root\.a\s*50% to 100% → 30% to 100%/);
});

pageTest("queues are shown by label", "#capacity-scheduler", async (page) => {
  const keys = ["queues=a", "a.capacity=100", "a.accessible-node-labels.gpu.capacity=100"];
  await give(page, { value: keys.map((key) => `${PREFIX}${key}\n`).join("") });
  await part(page, "queue-tree").getByLabel("Label").selectOption("gpu");
  await field(page, "maximum-capacity of root.a").fill("80");
  assert.match(await property(page, "value"), /a\.accessible-node-labels\.gpu\.maximum-capacity=80/);
});

pageTest("a group that waits on what is in use says what is short, with changes to try", "", async (page) => {
  const context = { api: "python", nodes: [{ resources: { CPU: 8, GPU: 4 }, used: { GPU: 2 } }] };
  await give(page, { value: { strategy: "PACK", bundles: Array(3).fill({ GPU: 1 }) }, context });
  await says(part(page, "problem"), /3 GPUs?.*\b2\b/s);
  await says(part(page, "placement"), "how far Ray gets now");
  await part(page, "suggestions").getByRole("button").first().click();
  assert.equal((await property(page, "report")).status, "fits");
});
