import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { button, clipboard, field, give, hasFocus, pageTest, part, paste, property, says } from "./support.mjs";

const PREFIX = "yarn.scheduler.capacity.";
const CLUSTER = { memory: 102_400, vCores: 100 };

const queueTest = (name, run, options) => pageTest(name, "#capacity-scheduler", run, options);
const lines = (...keys) => keys.map((key) => `${PREFIX}${key}\n`).join("");
const shares = (byName) =>
  lines(
    `root.queues=${Object.keys(byName)}`,
    ...Object.entries(byName).map(([name, share]) => `root.${name}.capacity=${share}`),
  );
const row = (page, path) =>
  part(page, "queue-table")
    .getByRole("row")
    .filter({ has: button(page, `Change ${path}`) });

async function change(page, path, action) {
  await button(page, `Change ${path}`).click();
  await button(page, action).click();
}

const file = (a, b) => `<?xml version="1.0"?>
<!-- Agreed with finance. -->
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <xi:include href="acls.xml"/>
  <property><name>${PREFIX}root.queues</name><value>a,b</value><final>true</final></property>
  <property><name>${PREFIX}root.a.capacity</name><value>10</value></property>
  <property>
    <name>${PREFIX}root.a.capacity</name>
    <!-- Raised in March. -->
    <value>${a}</value>
    <description>Production</description>
  </property>
  <property><name>${PREFIX}root.b.capacity</name><value>${b}</value></property>
</configuration>
`;

queueTest("a pasted file is copied and downloaded as it is, with the edits", async (page) => {
  await paste(page, file(60, 40));
  await field(page, "capacity of root.a").fill("70");
  await field(page, "capacity of root.b").fill("30");
  await button(page, "Copy as XML").click();
  await says(part(page, "notice"), "Copied as XML");
  assert.equal(await clipboard(page), file(70, 30));

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, /^Download/).click()]);
  assert.equal(download.suggestedFilename(), "capacity-scheduler.xml");
  assert.equal(readFileSync(await download.path(), "utf8"), file(70, 30));
});

queueTest("lines are copied as they are, or printed as XML", async (page) => {
  const text = `# Ours\n${shares({ a: 100 })}`;
  await give(page, { value: text });
  await button(page, "Copy as key=value").click();
  await says(part(page, "notice"), "Copied as key=value");
  assert.equal(await clipboard(page), text);
  await button(page, "Copy as XML").click();
  await says(part(page, "notice"), "Copied as XML");
  assert.match(await clipboard(page), /<name>yarn\.scheduler\.capacity\.root\.a\.capacity<\/name>\s*<value>100</);
});

queueTest("a cleared share keeps its comment, and of two definitions the last is edited", async (page) => {
  await give(page, { value: file(60, 40) });
  const share = field(page, "capacity of root.a");
  await share.fill("");
  await share.blur();
  assert.equal(await property(page, "value"), file("", 40));
  await share.fill("55");
  assert.equal(await property(page, "value"), file(55, 40));
});

queueTest("rebalancing keeps the share just typed, and equal siblings stay equal", async (page) => {
  await give(page, { value: shares({ a: 25, b: 25, c: 25, d: 25 }) });
  await field(page, "capacity of root.c").fill("50");
  await button(page, "Keep 50 for c, and scale the others").click();
  assert.equal(await property(page, "value"), shares({ a: 16.67, b: 16.67, c: 50, d: 16.67 }));
  await says(part(page, "verdict"), "YARN would load this");
});

queueTest("a queue is added from the keyboard, and its share is asked for next", async (page) => {
  await give(page, { value: shares({ a: 60, b: 40 }) });
  await button(page, "Add queue").click();
  const name = field(page, "Name of the new queue");
  await name.and(page.locator(":focus")).fill("a");
  await name.press("Enter");
  await says(page.getByRole("alert"), "root already has a queue called a");
  await name.fill("ml");
  await name.press("Enter");
  await field(page, "capacity of root.ml").and(page.locator(":focus")).waitFor();
  await page.keyboard.type("50");
  await button(page, /^Keep 50 for ml/).click();
  assert.equal(await property(page, "value"), shares({ a: 30, b: 20, ml: 50 }));
});

queueTest("a queue is renamed, moved, stopped, started and removed, and each step is one undo", async (page) => {
  const start = shares({ a: 50, b: 25, c: 25 }) + lines("queue-mappings=u:ann:root.a");
  await give(page, { value: start });
  await change(page, "root.a", "Rename");
  await field(page, "New name").fill("etl");
  await page.keyboard.press("Enter");
  assert.equal(await property(page, "value"), start.replace("=a,", "=etl,").replaceAll("root.a", "root.etl"));
  assert.ok(await hasFocus(button(page, "Change root.etl")));

  await change(page, "root.etl", "Move");
  await page.getByRole("combobox", { name: "New parent" }).selectOption("root.c");
  await button(page, "Move").click();
  await says(part(page, "queue-tree"), /b\s+50% to 100%\s+c\s+50% to 100%\s+etl\s+50% to 100%/);
  assert.match(await property(page, "value"), /u:ann:root\.c\.etl\n/);

  await change(page, "root.c", "Stop");
  await says(row(page, "root.c.etl"), "stopped");
  await change(page, "root.c", "Start");
  await change(page, "root.b", "Remove");
  await says(part(page, "queue-tree"), /root\s+100% to 100%\s+c\s+100% to 100%\s+etl\s+100%/);
  await says(part(page, "verdict"), "YARN would load this");

  for (let step = 0; step < 5; step++) await button(part(page, "request"), "Undo").click();
  assert.equal(await property(page, "value"), start);
});

queueTest(
  "a sum that misses marks every sibling, and the file before the changes can be the running one",
  async (page) => {
    await give(page, { context: { cluster: CLUSTER }, value: shares({ a: 50, b: 50 }) });
    await field(page, "capacity of root.b").fill("99.995");
    await says(part(page, "problem"), "149.995");
    assert.equal(await part(page, "queue-table").locator("[aria-invalid=true]").count(), 2);
    await field(page, "capacity of root.a").fill("0.005");
    await button(page, "Use the file as it was before these changes").click();
    await says(part(page, "changes"), /root\.a\s+50% to 100% → 0\.005% to 100%/);
  },
);

queueTest("a refresh says who gains and loses in megabytes and vcores", async (page) => {
  const context = { cluster: CLUSTER, previous: shares({ a: 50, b: 50 }) };
  await give(page, { value: shares({ a: 25, b: 75 }), context });
  await says(part(page, "changes"), /root\.a.*loses 25,600 MB · 25 vcores.*root\.b.*gains 25,600 MB · 25 vcores/s);
});

queueTest("a leaf says what one user gets of it", async (page) => {
  await give(page, {
    value: shares({ a: 25, b: 75 }) + lines("root.a.user-limit-factor=2"),
    context: { cluster: CLUSTER },
  });
  await says(row(page, "root.a").getByRole("cell").last(), /^\s*51,200 MB.*\d+ jobs?/s);
  assert.equal(await row(page, "root").getByRole("cell").last().innerText(), "");
});

queueTest("the table fits at 1,440 px, with long names and a large cluster", async (page) => {
  const amounts = "[memory=10485760,vcores=4096]";
  const value = lines(
    "root.queues=engineering_platform",
    `root.engineering_platform.capacity=${amounts}`,
    `root.engineering_platform.maximum-capacity=${amounts}`,
    "root.engineering_platform.queues=recommendation_training",
    `root.engineering_platform.recommendation_training.capacity=${amounts}`,
  );
  await give(page, { value, context: { cluster: { memory: 20_971_520, vCores: 8192 } } });
  for (const columns of ["What each gets", "Other fields"]) {
    await page.getByRole("radio", { name: columns }).check();
    const scrolls = part(page, "queue-table").locator(".scrolls");
    assert.equal(await scrolls.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth), 0, columns);
  }
});
