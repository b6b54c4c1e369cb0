import assert from "node:assert/strict";
import { button, editor, field, give, group, hasFocus, pageTest, part, property, says } from "./support.mjs";

const python = { api: "python" };
const twoBundles = { value: { strategy: "PACK", bundles: [{ CPU: 1 }, { GPU: 2 }] }, context: python };
const bundles = async (page) => (await property(page, "report")).value.bundles;

async function typeRow({ keyboard }, name, value) {
  await keyboard.type(name);
  await keyboard.press("Tab");
  await keyboard.type(value);
}

pageTest("each keystroke updates the problems, and the caret stays", "", async (page) => {
  await give(page, twoBundles);
  const quantity = field(group(page, "Bundle 0"), "CPU quantity");
  await quantity.fill("12");
  await quantity.press("Home");
  await page.keyboard.type("-");
  const [{ message }] = (await property(page, "report")).problems;
  await says(part(page, "problem"), message);
  assert.equal(await quantity.getAttribute("aria-invalid"), "true");
  await says(editor(page).locator(`#${await quantity.getAttribute("aria-describedby")}`), message);

  await page.keyboard.press("Backspace");
  await page.keyboard.type("34");
  assert.equal(await quantity.inputValue(), "3412");
  assert.equal(await part(page, "problem").count(), 0);
  await says(part(page, "verdict"), /No problems found.*Not checked against the cluster’s nodes/s);
});

pageTest("a fix is one click for every copy of a row, and can be undone", "", async (page) => {
  await give(page, { value: { strategy: "PACK", bundles: Array(3).fill({ gpu: 1 }) }, context: python });
  assert.equal(await part(page, "problem").count(), 1);
  await group(page, "Bundles 0–2").locator("[part=fix]").first().click();
  assert.deepEqual(await bundles(page), Array(3).fill({ GPU: 1 }));
  assert.ok(await hasFocus(group(page, "Bundles 0–2")));

  await button(part(page, "notice"), "Undo").click();
  assert.deepEqual(await bundles(page), Array(3).fill({ gpu: 1 }));
  await page.keyboard.press("ControlOrMeta+Shift+z");
  assert.deepEqual(await bundles(page), Array(3).fill({ GPU: 1 }));
});

pageTest("rows are added, repeated, duplicated, moved and removed", "", async (page) => {
  await give(page, twoBundles);
  await button(page, "Move bundle 1 up").click();
  assert.deepEqual(await bundles(page), [{ GPU: 2 }, { CPU: 1 }]);
  assert.ok(await hasFocus(button(page, "Move bundle 0 up")));

  await button(page, "Duplicate bundle 0").click();
  await button(page, "Remove bundle 2").click();
  await button(page, "Add bundle").click();
  await page.keyboard.type("2");
  await button(group(page, "Bundles 2–3"), "Add resource").click();
  await typeRow(page, "memory", "8 GiB");
  const added = { CPU: 1, memory: 8 * 1024 ** 3 };
  assert.deepEqual(await bundles(page), [{ GPU: 2 }, { GPU: 2 }, added, added]);
});

pageTest("a name that passes through its neighbour's loses neither row", "", async (page) => {
  await give(page, { value: { strategy: "PACK", bundles: [{ disk: 1 }] }, context: python });
  await button(group(page, "Bundle 0"), "Add resource").click();
  await typeRow(page, "disk2", "5");
  assert.deepEqual(await bundles(page), [{ disk: 1, disk2: 5 }]);
});

pageTest("a label selector goes with its bundle", "", async (page) => {
  await give(page, twoBundles);
  await button(group(page, "Bundle 1"), "Add selector").click();
  await typeRow(page, "zone", "a");
  await button(page, "Move bundle 1 up").click();
  assert.deepEqual((await property(page, "value")).bundleLabelSelector, [{ zone: "a" }, {}]);
});

pageTest("the order names the deciding field and marks ties", "", async (page) => {
  await give(page, { value: { strategy: "PACK", bundles: [{ CPU: 1 }, { GPU: 1 }, { CPU: 1 }] } });
  await says(part(page, "order"), /Bundle 1.*decided by GPU.*Bundle 0.*tie.*Bundle 2/s);
});

pageTest("a problem on a later page leads to its field", "", async (page) => {
  const many = Array.from({ length: 100 }, (_, index) => ({ CPU: index === 77 ? -1 : index + 1 }));
  await give(page, { value: { strategy: "PACK", bundles: many }, context: python });
  await button(part(page, "problem"), "Go to bundles.77.CPU").click();
  assert.ok(await hasFocus(field(group(page, "Bundle 77"), "CPU quantity")));
});

pageTest("times are in the zone shown, and durations and memory take units", "#reservation", async (page) => {
  assert.equal(await page.getByLabel("Times are in").inputValue(), "Europe/Berlin");
  await field(page, "Arrival").fill("2040-01-01T01:00");
  await field(group(page, "Stage 0"), "Duration").fill("90m");
  await field(group(page, "Stage 0"), "Memory").fill("8 GiB");
  await field(page, "Repeats every").fill("24h");
  const { arrival, recurrence, requests } = await property(page, "value");
  assert.deepEqual(
    [arrival, recurrence, requests[0].duration, requests[0].capability.memory],
    [Date.UTC(2040, 0), "86400000", 5_400_000, 8192],
  );
  await page.getByLabel("Times are in").selectOption("UTC");
  assert.equal(await field(page, "Arrival").inputValue(), "2040-01-01T00:00");
});

pageTest("a composed cluster is kept while a pasted one is tried", "", async (page) => {
  const { nodes } = await property(page, "context");
  await group(page, "Nodes").getByRole("radio", { name: "Paste" }).check();
  assert.equal((await property(page, "context")).nodes, undefined);
  await group(page, "Nodes").getByRole("radio", { name: "Compose" }).check();
  assert.deepEqual((await property(page, "context")).nodes, nodes);
});

pageTest("every first example has a problem, and loading another can be undone", "", async (page) => {
  for (const tab of await page.getByRole("navigation").getByRole("link").all()) {
    await tab.click();
    await tab.and(page.locator("[aria-current]")).waitFor();
    assert.notEqual((await property(page, "report")).problems.length, 0, await tab.innerText());
    const before = await property(page, "draft");
    await page.getByLabel("Start from an example").selectOption("Start blank");
    assert.notDeepEqual(await property(page, "draft"), before);
    await button(part(page, "notice"), "Undo").click();
    assert.deepEqual(await property(page, "draft"), before);
  }
});
