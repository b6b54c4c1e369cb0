// The element in someone else's form.
import assert from "node:assert/strict";
import { button, field, pageTest } from "./support.mjs";

const FORM = `<form>
  <will-it-fit name="size" kind="resource-sizing" value='{"resources": {"memory": 1024, "vCores": 1}}'></will-it-fit>
  <will-it-fit name="group" hide-context context='{"api": "python", "nodes": [{"resources": {"CPU": 4}}]}'></will-it-fit>
  <button>Send</button><button type="reset">Start again</button>
</form>`;

async function embed(page) {
  await page.evaluate((markup) => {
    document.body.innerHTML = markup;
    const form = document.querySelector("form");
    form.elements.group.value = { strategy: "PACK", bundles: [{ CPU: 1 }] };
    Object.assign(window, { sent: [], events: [] });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      sent.push(Object.fromEntries([...new FormData(form)].map(([name, json]) => [name, JSON.parse(json)])));
    });
    for (const type of ["input", "change"]) {
      form.addEventListener(type, ({ target }) => events.push(`${type} ${target.kind}`));
    }
  }, FORM);
  return [page.locator("will-it-fit[name=size]"), page.locator("will-it-fit[name=group]")];
}

pageTest("its record is submitted, and an error blocks submission", "", async (page) => {
  const [size, group] = await embed(page);
  await field(size, "Memory").fill("2 GiB");
  await field(group, "CPU quantity").fill("5");
  await button(page, "Send").click();
  assert.deepEqual(await page.evaluate(() => sent), []);
  const [message, problem] = await group.evaluate((element) => [element.validationMessage, element.report.problems[0]]);
  assert.equal(message, problem.message);

  await field(group, "CPU quantity").fill("4");
  await button(page, "Send").click();
  const [sent] = await page.evaluate(() => window.sent);
  assert.deepEqual(sent.size, { numAllocations: 1, resources: { memory: 2048, vCores: 1 } });
  assert.deepEqual(sent.group.bundles, [{ CPU: 4 }]);
});

pageTest("two on a page keep their events, history and values apart", "", async (page) => {
  const [size, group] = await embed(page);
  await field(size, "Vcores").fill("2");
  await field(group, "CPU quantity").fill("5");
  await page.keyboard.press("ControlOrMeta+z");
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await field(size, "Vcores").inputValue(), "2");
  assert.equal(await field(group, "CPU quantity").inputValue(), "1");
  await page.waitForFunction(() => events.at(-1) === "change placement-group" && document.forms[0].checkValidity());
  const inputs = await page.evaluate(() => events.filter((event) => event.startsWith("input")));
  assert.deepEqual(inputs, ["input resource-sizing", "input placement-group", "input placement-group"]);
  assert.equal(await group.locator("[part~=context]").count(), 0);
});

pageTest("a reset goes back to the given value, and a disabled element is left out", "", async (page) => {
  const [size, group] = await embed(page);
  await field(group, "CPU quantity").fill("3");
  await button(page, "Start again").click();
  assert.equal(await field(group, "CPU quantity").inputValue(), "1");
  await size.evaluate((element) => element.setAttribute("disabled", ""));
  await button(page, "Send").click();
  assert.deepEqual(await page.evaluate(() => Object.keys(sent[0])), ["group"]);
});

pageTest("a framework that hands the value back does not disturb the typing", "", async (page) => {
  const [, group] = await embed(page);
  await group.evaluate((element) => {
    element.addEventListener("change", () => Object.assign(element, { value: structuredClone(element.value) }));
  });
  await field(group, "CPU quantity").fill("");
  await page.keyboard.type("0.50");
  assert.equal(await field(group, "CPU quantity").inputValue(), "0.50");
});

pageTest("it may be in the document before the wasm has loaded, and blocks its form until then", "", async (page) => {
  const held = new Promise((resolve) => page.route("**/*.wasm", resolve));
  await page.reload({ waitUntil: "commit" });
  await page.waitForFunction(() => customElements.get("will-it-fit"));
  await page.evaluate((markup) => document.body.insertAdjacentHTML("beforeend", markup), FORM);
  const isValid = () => page.evaluate(() => document.forms[0].elements.size.checkValidity());
  assert.equal(await isValid(), false);
  await (await held).continue();
  assert.equal(await field(page.locator("will-it-fit[name=size]"), "Memory").inputValue(), "1 GiB");
  assert.equal(await isValid(), true);
});

pageTest("it is themed by properties and parts", "", async (page) => {
  const [size] = await embed(page);
  await page.evaluate(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("form { --will-it-fit-surface: rgb(1, 2, 3) } ::part(exports) { display: none }");
    document.adoptedStyleSheets = [sheet];
  });
  const background = await size.locator("[part~=request]").evaluate((panel) => getComputedStyle(panel).backgroundColor);
  assert.equal(background, "rgb(1, 2, 3)");
  assert.ok(await size.locator("[part=exports]").isHidden());
});

pageTest("every kind draws, whatever it is given", "", async (page) => {
  const faults = await page.evaluate(async () => {
    const kinds = `placement-group bundle call-options resource reservation-request reservation resource-sizing
      queue-configurations capacity-scheduler`.split(/\s+/);
    const junk = [
      null,
      7,
      [null, [1]],
      { bundles: [null, 3], requests: [[]], resources: 1, group: "x", capability: [] },
    ];
    const faults = [];
    for (const kind of kinds) {
      for (const value of junk) {
        const context = { nodes: value, cluster: value, partitions: value, settings: value, existing: value };
        const element = Object.assign(document.createElement("will-it-fit"), { kind, value, context });
        document.body.replaceChildren(element);
        await element.updateComplete;
        if (!element.report || !element.shadowRoot.querySelector("[part=verdict]")) faults.push([kind, value]);
      }
    }
    return faults;
  });
  assert.deepEqual(faults, []);
});
