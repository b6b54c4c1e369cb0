import assert from "node:assert/strict";
import {
  button,
  clipboard,
  editor,
  enterText,
  field,
  give,
  group,
  pageTest,
  part,
  paste,
  property,
  says,
} from "./support.mjs";

const script = `# 🚀 two workers
pg = placement_group(
    [{"CPU": 2}, {"CPU": 4, "GPU": 1}],  # driver first
    strategy="PACK",
)
`;

pageTest("the form follows the text, and edits it in place", "", async (page) => {
  await paste(page, script);
  const quantity = field(group(page, "Bundle 1"), "CPU quantity");
  assert.equal(await quantity.inputValue(), "4");
  await quantity.fill("");
  await quantity.pressSequentially("16");
  await field(page, "Strategy").selectOption("SPREAD");
  assert.equal(await property(page, "value"), script.replace('"CPU": 4', '"CPU": 16').replace("PACK", "SPREAD"));
});

pageTest("a repeated bundle is edited where it is written", "", async (page) => {
  await paste(page, 'pg = placement_group([{"CPU": 2}] * 8)  # keep\n');
  await field(group(page, "Bundles 0–7"), "CPU quantity").fill("3");
  assert.equal(await property(page, "value"), 'pg = placement_group([{"CPU": 3}] * 8)  # keep\n');
});

pageTest("a problem is underlined after an emoji, and its fix keeps the rest", "", async (page) => {
  await paste(page, script.replace('"PACK"', '"STRICT-PACK"'));
  assert.match(await editor(page).locator(".cm-lintRange-error").innerText(), /^"?STRICT-PACK"?$/);
  await part(page, "problem").locator("[part=fix]").first().click();
  assert.equal(await property(page, "value"), script.replace("PACK", "STRICT_PACK"));
});

pageTest(
  "a CRLF file is underlined in the right place, and stays CRLF when typed in",
  "#capacity-scheduler",
  async (page) => {
    const lines = ["queues=a,b", "a.capacity=10", "b.capacity=0", "b.state=PAUSED", ""];
    const text = lines.map((line) => line && `yarn.scheduler.capacity.root.${line}`).join("\r\n");
    await give(page, { value: text });
    await button(page, "Go to line 4").click();
    await enterText(page);
    assert.equal(await editor(page).locator(".cm-lintRange-error").last().innerText(), "PAUSED");
    for (const key of ["ControlOrMeta+Home", "ArrowDown", "End", "0", "Enter"]) await page.keyboard.press(key);
    assert.equal(await property(page, "value"), text.replace("=10", "=100\r\n"));
  },
);

pageTest("the first view underlines problems without fetching the code editor", "", async (page) => {
  await part(page, "suggestions").waitFor();
  assert.match(await editor(page).locator("#text-input .error").textContent(), /STRICT_SPREAD/);
  const fetchedEditor = () =>
    page.evaluate(() => performance.getEntriesByType("resource").some(({ name }) => name.includes("code-editor")));
  assert.equal(await fetchedEditor(), false);
  await enterText(page);
  assert.equal(await fetchedEditor(), true);
});

pageTest("keys typed while the code editor loads all arrive", "#resource-sizing", async (page) => {
  await give(page, { value: '{"resources": {"memory": 1024, "vCores": 1}, }' });
  const area = editor(page).locator("#text-input textarea");
  await area.evaluate((area) => area.setSelectionRange(area.value.length - 1, area.value.length - 1));
  await area.focus();
  await page.keyboard.type('"numAllocations": 12', { delay: 30 });
  await enterText(page);
  assert.equal(await property(page, "value"), '{"resources": {"memory": 1024, "vCores": 1}, "numAllocations": 12}');
});

pageTest("text that cannot take a change is left alone until asked", "", async (page) => {
  const unfinished = script.slice(0, -3);
  await paste(page, script);
  await paste(page, unfinished);
  await field(group(page, "Bundle 0"), "CPU quantity").fill("7");
  assert.equal((await property(page, "draft")).text, unfinished);
  assert.deepEqual((await property(page, "report")).value.bundles, [{ CPU: 7 }, { CPU: 4, GPU: 1 }]);
  await button(page, "Rewrite the text").click();
  assert.match((await property(page, "draft")).text, /"CPU": 7/);
});

pageTest("a value known only at run time locks the form and is never called a fit", "", async (page) => {
  await paste(page, 'pg = placement_group([{"CPU": args.cpus}])\n');
  assert.ok(await field(page, "Strategy").isDisabled());
  await says(part(page, "verdict"), "Too little is known");
});

pageTest("each request in a script can be picked", "", async (page) => {
  await paste(page, 'a = placement_group([{"CPU": 1}])\nb = placement_group([{"GPU": 1}])\n');
  await page.getByLabel("The text has 2").selectOption({ label: "line 2: no error" });
  await field(group(page, "Bundle 0"), "GPU quantity").fill("2");
  assert.equal(await property(page, "value"), 'a = placement_group([{"CPU": 1}])\nb = placement_group([{"GPU": 2}])\n');
});

pageTest("exports go to the clipboard", "", async (page) => {
  const exports = { Python: /placement_group\(/, Java: /PlacementGroupCreationOptions/, JSON: /"bundles"/ };
  for (const [name, pattern] of Object.entries(exports)) {
    await button(page, `Copy as ${name}`).click();
    await says(part(page, "notice"), `Copied as ${name}`);
    assert.match(await clipboard(page), pattern);
  }
});

pageTest("a copy of something that would be refused comes with a caution", "#reservation", async (page) => {
  await button(page, "Copy as curl").click();
  await says(part(page, "notice"), "Take care: YARN would refuse this");
  await field(group(page, "Stage 2"), "Gang size").fill("5");
  await button(page, "Copy as curl").click();
  await says(part(page, "notice"), /Copied as curl\s*$/);
});

pageTest("markup in names stays text", "", async (page) => {
  const markup = '<img src="x" onerror="throw 1">';
  const nodes = [{ name: markup, resources: { CPU: 1, [markup]: 1 } }];
  await give(page, {
    value: { name: markup, strategy: "PACK", bundles: [{ [markup]: 2 }, { CPU: 1 }] },
    context: { nodes },
  });
  await says(part(page, "problem"), "<img src=");
  await says(part(page, "node"), markup);
  await enterText(page);
  assert.equal(await editor(page).locator("img[src]").count(), 0);
});

pageTest("a huge paste is checked in the background, and what is typed meanwhile counts", "", async (page) => {
  const bundles = Array.from({ length: 40_000 }, (_, index) => `{"CPU": ${index + 1}, "GPU": 1}`);
  await enterText(page);
  const wasPending = await editor(page).evaluate(
    (element, text) => {
      element.replace(text, {});
      return element.validationMessage;
    },
    `{"strategy": "PACK", "bundles": [\n${bundles.join(",\n")}\n]}`,
  );
  assert.equal(wasPending, "This is still being checked.");
  await page.keyboard.press("ControlOrMeta+End");
  await page.keyboard.type("\n\n");
  assert.equal((await property(page, "report")).value.bundles.length, 40_000);
  assert.ok((await property(page, "value")).endsWith("]}\n\n"));
});
