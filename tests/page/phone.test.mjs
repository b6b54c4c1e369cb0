import assert from "node:assert/strict";
import { button, choose, field, pageTest, part, paste } from "./support.mjs";
import { queues } from "./texts.mjs";

const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true };

async function assertInView(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  const isWithin = x >= 0 && y >= 0 && x + width <= PHONE.viewport.width && y + height <= PHONE.viewport.height;
  assert.ok(isWithin, `${width}×${height} at ${x}, ${y}`);
}

pageTest(
  "a tap on the verdict at the foot of the screen brings the whole one into view",
  "",
  async (page) => {
    await button(page, /Go to the results/).tap();
    await assertInView(part(page, "verdict"));
  },
  PHONE,
);

pageTest(
  "after a paste under the wrong tab, its notice and verdict are in view",
  "",
  async (page) => {
    await paste(page, queues({ queues: "a", "a.capacity": 90 }));
    await assertInView(part(page, "notice"));
    await assertInView(button(page, /YARN would refuse this/));
  },
  PHONE,
);

pageTest(
  "no button covers the title",
  "",
  async (page) => {
    await field(part(page, "form"), "Name").fill("mine");
    await choose(page, "Examples", "Start blank");
    const title = await page.locator("h1").boundingBox();
    for (const name of ["Earlier", "Examples", "Copy link"]) {
      const { x, y } = await button(page, name).boundingBox();
      assert.ok(x >= title.x + title.width || y >= title.y + title.height, name);
      await assertInView(button(page, name));
    }
  },
  PHONE,
);
