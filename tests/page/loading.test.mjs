// The page while its parts are on their way, and when one never comes.
import assert from "node:assert/strict";
import { editor, field, group, open, pageTest, part, property, says } from "./support.mjs";
import { RAY_CLUSTER } from "./texts.mjs";

const failedLoads = { logs: /Failed to load resource/ };

pageTest("it is drawn and takes input before the wasm has arrived", "", async (page) => {
  await page.evaluate((text) => navigator.clipboard.writeText(text), RAY_CLUSTER);
  const held = new Promise((resolve) => page.route("**/*.wasm", resolve));
  await page.reload({ waitUntil: "commit" });
  await says(part(page, "verdict"), "Loading the checker");
  await field(group(page, "Bundle 0"), "CPU quantity").fill("3");
  await field(page, "Strategy").selectOption("PACK");
  await page.locator("footer").click();
  await page.keyboard.press("ControlOrMeta+v");
  await (await held).continue();
  await says(part(page, "verdict"), "It fits");
  assert.equal((await property(page, "value")).bundles[0].CPU, 3);
  assert.equal((await property(page, "context")).nodes, RAY_CLUSTER);
});

pageTest(
  "without its worker, it says so and still finds changes to try",
  "",
  async (page) => {
    await page.context().route("**/worker.js", (route) => route.abort());
    await open(page, "");
    await says(page.locator("#banners"), "background checker could not be loaded");
    await part(page, "suggestions").waitFor();
  },
  failedLoads,
);

pageTest(
  "without its code editor, it says so and the text can still be typed in",
  "",
  async (page) => {
    await page.route("**/code-editor*", (route) => route.abort());
    await editor(page).locator("#text-input textarea").fill('placement_group([{"CPU": 1}])');
    await says(editor(page).locator("#text-input"), "code editor could not be loaded");
    await says(part(page, "verdict"), "It fits");
  },
  failedLoads,
);
