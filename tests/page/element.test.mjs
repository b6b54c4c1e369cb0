// The element in someone else's form.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { address, button, field, pageTest, says } from "./support.mjs";
import { RAY_CLUSTER } from "./texts.mjs";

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
  await page.evaluate(() => document.forms[0].elements.size.updateComplete);
  assert.equal(await field(page.locator("will-it-fit[name=size]"), "Memory").inputValue(), "1 GiB");
  assert.equal(await isValid(), true);
});

async function pasteInto(element, text) {
  await element.page().evaluate((text) => navigator.clipboard.writeText(text), text);
  await element.locator("#text-input").getByRole("textbox").focus();
  await element.locator(".cm-content:focus").waitFor();
  await element.page().keyboard.press("ControlOrMeta+a");
  await element.page().keyboard.press("ControlOrMeta+v");
  await element.evaluate((element) => element.updateComplete);
}

async function isPosted(page) {
  await button(page, "Send").click();
  return page.evaluate(() => sent.splice(0).length > 0);
}

pageTest("with hide-context, no fix, paste or undo changes the host's cluster", "", async (page) => {
  const [, group] = await embed(page);
  await group.evaluate((element) => {
    element.context = { api: "python", nodes: [{ resources: { CPU: 99 } }] };
  });
  await field(group, "Repeat count of bundle 0").fill("5");
  await group.evaluate((element) => {
    element.context = { api: "python", nodes: [{ resources: { CPU: 4 } }] };
  });
  await group.locator("[part=suggestions]").waitFor();
  assert.doesNotMatch(await group.locator("[part=suggestions]").innerText(), /Add \d/);
  await button(group, "Undo").click();
  await button(group, "Redo").click();
  await pasteInto(group, RAY_CLUSTER);
  await field(group, "Repeat count of bundles 0–4").fill("6");
  await button(group, "Rewrite the text").click();
  const { nodes } = await group.evaluate((element) => element.context);
  assert.deepEqual(nodes, [{ resources: [{ name: "CPU", quantity: 4 }] }]);
  assert.equal(await isPosted(page), false);
});

pageTest("a text with no record blocks the form, and so does an error in any of its requests", "", async (page) => {
  const [, group] = await embed(page);
  await pasteInto(group, 'placement_group([{"GPU": n}])');
  assert.equal(await isPosted(page), false);
  await pasteInto(group, 'placement_group([{"CPU": 1}])\nf.options(num_gpu=1).remote()\n');
  assert.equal(await isPosted(page), false);
  await pasteInto(group, 'placement_group([{"CPU": 1}])\nf.options(num_cpus=1).remote()\n');
  assert.equal(await isPosted(page), true);
});

pageTest("a job submits its text", "", async (page) => {
  const [, group] = await embed(page);
  const value = "import ray\nray.init()\nray.get(ray.remote(lambda: 0).remote())\n";
  await group.evaluate((element, value) => Object.assign(element, { kind: "ray-job", value }).updateComplete, value);
  await button(page, "Send").click();
  assert.equal(await page.evaluate(() => sent[0].group), value);
});

pageTest("a context that is not JSON is invalid until it is mended", "", async (page) => {
  const [, group] = await embed(page);
  await group.evaluate((element) => element.setAttribute("context", "{nodes: []}"));
  await says(group.locator("[part=problem]"), "The context must be");
  assert.equal(await isPosted(page), false);
  await group.evaluate((element) => element.setAttribute("context", "{}"));
  assert.equal(await isPosted(page), true);
});

pageTest("`disabled` and the Enter key work as for an input", "", async (page) => {
  const [size, group] = await embed(page);
  await size.evaluate((element) => Object.assign(element, { disabled: true }).updateComplete);
  assert.equal(await size.locator(".root[inert]").count(), 1);
  await field(group, "CPU quantity").press("Enter");
  assert.deepEqual(await page.evaluate(() => sent.map(Object.keys)), [["group"]]);
});

pageTest("what was typed is there again on going back after a post", "", async (page) => {
  const script = fileURLToPath(new URL("../../dist/willitfit.global.js", import.meta.url));
  await page.route("**/library.js", (route) =>
    route.fulfill({ path: script, contentType: "text/javascript; charset=utf-8" }),
  );
  const body = `${FORM.replace("<form>", '<form method="post" action="posted">')}<script src="library.js"></script>`;
  await page.route("**/host", (route) => route.fulfill({ contentType: "text/html", body }));
  await page.route("**/posted", (route) => route.fulfill({ contentType: "text/html", body: "Thanks" }));
  await page.goto(address("host"));
  await pasteInto(page.locator("will-it-fit[name=group]"), 'placement_group([{"CPU": 3}])');
  await field(page, "Memory").fill("3 GiB");
  await page.keyboard.press("Enter");
  await page.getByText("Thanks").waitFor();
  await page.goBack();
  assert.equal(await field(page, "Memory").inputValue(), "3 GiB");
  assert.equal(await field(page, "CPU quantity").inputValue(), "3");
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
