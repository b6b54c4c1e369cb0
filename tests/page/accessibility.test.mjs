import assert from "node:assert/strict";
import axe from "axe-core";
import {
  button,
  enterText,
  field,
  group,
  hasFocus,
  open,
  openTab,
  pageTest,
  part,
  paste,
  property,
} from "./support.mjs";

const KINDS = [
  "placement-group",
  "call-options",
  "ray-job",
  "capacity-scheduler",
  "application",
  "reservation",
  "resource-sizing",
  "queue-configurations",
];

async function violations(page) {
  await property(page, "tagName");
  const { violations } = await page.evaluate(() => axe.run({ resultTypes: ["violations"] }));
  return violations.flatMap(({ id, nodes }) =>
    nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
  );
}

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 320],
]) {
  const run = async (page) => {
    for (const kind of KINDS) {
      await open(page, `#${kind}`);
      await page.evaluate(axe.source);
      assert.deepEqual(await violations(page), [], kind);
      await part(page, "results").locator("[part=fix]").first().click();
      await enterText(page);
      assert.deepEqual(await violations(page), [], `${kind}, after a fix`);
      if (kind === "placement-group") {
        await paste(page, "placement_group([{'CPU': 1}])\nplacement_group([])\nf.options(num_gpu=1)\n");
        await part(page, "others").waitFor();
        assert.deepEqual(await violations(page), [], "with several requests");
      }
      if (kind === "capacity-scheduler") {
        await field(page, "capacity of root.dev").fill("5");
        for (const name of ["Change root.dev", "Move", "Cancel", "Add queue", "Add"]) {
          await button(page, name).click();
          assert.deepEqual(await violations(page), [], name);
        }
      }
      const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
      assert.ok(overflow <= 0, `${kind} is ${overflow}px too wide`);
    }
    await openTab(page, "Placement group");
    await field(group(page, "Node type 0"), "Nodes").fill("5");
    for (const menu of ["Earlier", "Examples", "My Ray cluster"]) {
      await button(page, menu).click();
      assert.deepEqual(await violations(page), [], menu);
      await page.keyboard.press("Escape");
    }
  };
  pageTest(`no axe violation when ${colorScheme} and ${width}px wide`, "", run, {
    colorScheme,
    viewport: { width, height: 900 },
  });
}

pageTest("the Tab key leaves the text", "", async (page) => {
  await enterText(page);
  await page.keyboard.press("Tab");
  assert.equal(await part(page, "request").locator("input[type=file]:focus").count(), 1);
});

pageTest("the first fix is a few keys away", "", async (page) => {
  await part(page, "suggestions").waitFor();
  await page.getByRole("navigation").getByRole("link").last().press("Tab");
  await page.keyboard.press("Enter");
  assert.ok(await hasFocus(part(page, "results").locator("[part=fix]").first()));
});
