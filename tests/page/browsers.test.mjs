// The main flows in Firefox and WebKit, where those are installed. All the other tests of the page run in Chromium.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { serve } from "../../scripts/serve.mjs";
import { BROWSERS, ENTER, eventually, start } from "../webdriver.mjs";

const VERDICT = "[part=verdict]";

async function fill(browser, field, text) {
  await browser.click(field);
  await browser.replaceText(field, text);
}

const FLOWS = {
  async "a group is composed, fixed, and kept over a reload"(browser, url) {
    await browser.open(url);
    await browser.find(VERDICT, "It cannot fit");
    await browser.click("[part=suggestions] button[aria-disabled=false]");
    await browser.find(VERDICT, "It fits");
    await fill(browser, "[aria-label='CPU quantity']", "99");
    await browser.find(VERDICT, "It cannot fit");
    await browser.reload();
    await browser.find("[part~=placement]", "99 CPU");
  },

  async "a script is typed in the code editor"(browser, url) {
    await browser.open(`${url}#call-options`);
    await browser.find(VERDICT, "error");
    await browser.click("#text-input");
    await browser.replaceText("#text-input >> .cm-content", "f.options(num_gpu=1)");
    await browser.find("[part=problem]", "num_gpus");
  },

  async "a queue is added, and its siblings are scaled round it"(browser, url) {
    await browser.open(`${url}#capacity-scheduler`);
    await browser.click("button", "Add queue");
    await browser.replaceText("#queue-answer", `ml${ENTER}`);
    await browser.replaceText("[aria-label='capacity of root.ml']", "45");
    await browser.click("[part=problem] button", "Keep 45");
    await browser.find(VERDICT, "YARN would load this");
    await browser.find("[part~=queue-tree]", "prod 30% to 100%");
  },

  async "another value is tried on a job"(browser, url) {
    await browser.open(`${url}#ray-job`);
    await browser.find("[part=waiting]", "1 × Worker");
    await fill(browser, "[part~=inputs] input", "7");
    await browser.find(VERDICT, "It fits");
  },

  async "a dropped file opens the tab that it belongs in"(browser, url) {
    await browser.open(`${url}#reservation`);
    await browser.find("[part~=timeline]");
    await browser.run((text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "submit.sh"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, "spark-submit --master yarn --num-executors 3 job.jar");
    await browser.find(VERDICT, "all 3 executors");
    await eventually(async () => assert.equal(await browser.run(() => location.hash), "#application"));
  },
};

for (const [name, setUp] of Object.entries(BROWSERS)) {
  test(name, { skip: !setUp.needs.every(Boolean) && `${name} or its driver is not installed` }, async (t) => {
    const server = await serve(fileURLToPath(new URL("../../www/dist", import.meta.url)));
    t.after(server.close);
    const browser = await start(t, setUp);
    for (const [title, flow] of Object.entries(FLOWS)) await t.test(title, () => flow(browser, server.url));
  });
}
