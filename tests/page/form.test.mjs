import assert from "node:assert/strict";
import {
  button,
  choose,
  editor,
  field,
  give,
  group,
  hasFocus,
  openTab,
  pageTest,
  part,
  property,
  says,
} from "./support.mjs";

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
  assert.equal(await editor(page).locator("[part=fix]:visible").count(), 1);
  await page.setViewportSize({ width: 600, height: 1000 });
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
    await choose(page, "Examples", "Start blank");
    assert.notDeepEqual(await property(page, "draft"), before);
    await button(part(page, "notice"), "Undo").click();
    assert.deepEqual(await property(page, "draft"), before);
  }
});

pageTest(
  "messages and fixes tell the time by the clock that is chosen, which is kept",
  "#reservation",
  async (page) => {
    await field(page, "Arrival").fill("2040-01-10T22:00");
    await field(page, "Deadline").fill("2040-01-10T20:00");
    await says(
      part(page, "problem"),
      /deadline, 2040-01-10 20:00 UTC-8, is before the arrival, 2040-01-10 22:00 UTC-8/,
    );
    await says(part(page, "problem").locator("[part=fix]"), "Move the deadline to 2040-01-11 00:45 UTC-8");
    await page.getByLabel("Times are in").selectOption("UTC");
    await page.reload();
    await says(part(page, "problem"), "The deadline, 2040-01-11 04:00 UTC, is before");
    assert.equal(await page.getByLabel("Times are in").inputValue(), "UTC");
  },
  { timezoneId: "America/Los_Angeles" },
);

pageTest(
  "a fraction of a megabyte is offered as gigabytes, and a percentage as a fraction",
  "#resource-sizing",
  async (page) => {
    await field(page, "Memory").fill("4.2");
    await button(part(page, "problem"), /4\.2 GiB/).click();
    assert.equal((await property(page, "value")).resources.memory, 4301);
    await openTab(page, "Queue record");
    await field(page, "Capacity").fill("70%");
    await button(part(page, "problem"), "Change to 0.7").click();
    assert.equal(await field(page, "Capacity").inputValue(), "0.7");
  },
);

pageTest("the pictures stay, faded, while a field is empty", "#reservation", async (page) => {
  await field(group(page, "Stage 2"), "Gang size").fill("5");
  await field(group(page, "Stage 0"), "Containers").fill("");
  await says(part(page, "verdict"), "cannot be read yet");
  const faded = editor(page).locator("[inert]");
  assert.deepEqual(
    [await faded.locator("[part~=timeline]").count(), await faded.locator("[part~=order]").count()],
    [1, 1],
  );
  await page.keyboard.type("20");
  await faded.waitFor({ state: "detached" });
});

pageTest("a limit of the checker's own is not worded as Ray's refusal", "", async (page) => {
  await field(page, "Repeat count of bundle 0").fill("2000000");
  await says(part(page, "verdict"), "This is too large to check");
  assert.doesNotMatch(await part(page, "problems").innerText(), /Refused/);
});

pageTest("a fix that the simulation finds too is listed once", "#reservation", async (page) => {
  await field(group(page, "Stage 2"), "Gang size").fill("5");
  await field(group(page, "Stage 1"), "Containers").fill("48");
  await field(group(page, "Stage 1"), "Gang size").fill("48");
  await part(page, "suggestions").waitFor();
  const titles = await part(page, "problems").locator("[part=fix]").allInnerTexts();
  assert.deepEqual(titles, [...new Set(titles)]);
});
