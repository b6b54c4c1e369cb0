// A text that holds several requests.
import assert from "node:assert/strict";
import { button, editor, enterText, field, give, group, pageTest, part, paste, property, says } from "./support.mjs";

const context = { api: "python", nodes: [{ resources: { CPU: 64, GPU: 16 } }] };
const groups = (...sizes) => sizes.map((size) => `placement_group([{"GPU": 1}] * ${size})\n`).join("");
const TASK = "ray.remote(lambda: 0)";
const calls = (count) => `${TASK}.options(num_cpus=1).remote()\n`.repeat(count);
const tone = async (page) => (await part(page, "verdict").getAttribute("class")).replace("verdict ", "");
const choices = (page) => page.getByLabel("The text has").locator("option").allTextContents();

pageTest("a group that fits is not green while the next one hangs, which is a click away", "", async (page) => {
  await give(page, { context });
  await paste(page, groups(16, 8));
  await says(part(page, "verdict"), /Another request has an error.*line 2.*The one shown, on line 1: It fits/s);
  assert.equal(await tone(page), "error");
  assert.deepEqual(await choices(page), ["line 1: no error", "line 2: has an error"]);
  assert.equal(await editor(page).locator(".cm-lintRange-error").innerText(), '[{"GPU": 1}] * 8');

  await button(page, "The placement group on line 2").click();
  await says(part(page, "verdict"), /It cannot fit.*No error in the other request/s);
  await paste(page, groups(8, 8));
  assert.equal(await tone(page), "good");
});

pageTest(
  "the report is the shown request's, `others` has the rest, and an error in any is invalid",
  "",
  async (page) => {
    await give(page, { context, value: groups(16, 8) });
    assert.equal((await property(page, "report")).ok, true);
    assert.match(await property(page, "validationMessage"), /^Line 2: /);
    const [{ problem, ...other }, ...more] = await property(page, "others");
    assert.deepEqual([other, more], [{ kind: "placement-group", index: 1, line: 2, state: "error" }, []]);
    assert.match(problem.message, /beside the other groups/);
  },
);

pageTest("a call's error shows beside a group, and is mended in the text", "", async (page) => {
  const script = `${groups(1)}${calls(1)}${TASK}.options(num_gpu=1).remote()\n`;
  await give(page, { context, value: script });
  assert.equal(await tone(page), "error");
  await button(page, "The call on line 3").click();
  await page.waitForFunction(() => getSelection().toString() === "num_gpu");
  await part(page, "other").locator("[part=fix]").click();
  assert.equal(await property(page, "value"), script.replace("num_gpu=", "num_gpus="));
  assert.equal(await tone(page), "good");
});

pageTest("each call is judged as the task or actor that it is", "#call-options", async (page) => {
  await paste(page, "@ray.remote(max_retries=1)\ndef f(): pass\n@ray.remote(max_restarts=1)\nclass A: pass\n");
  assert.deepEqual(await choices(page), ["line 1: no error", "line 3: no error"]);
});

pageTest("each Serve deployment counts", "", async (page) => {
  const deployment = (name, strategy) =>
    `- name: ${name}\n  placement_group_bundles: [{CPU: 1}]\n  placement_group_strategy: ${strategy}\n`;
  await give(page, { context, value: `deployments:\n${deployment("a", "PACK")}${deployment("b", "PAKC")}` });
  await says(part(page, "other"), /line 5.*PAKC/s);
  assert.equal(await tone(page), "error");
});

pageTest("another request that cannot be judged keeps the verdict from green", "", async (page) => {
  await give(page, { context, value: `${groups(1)}placement_group([{"GPU": args.gpus}])\n` });
  await says(part(page, "verdict"), "Cannot tell for line 2");
  assert.equal(await tone(page), "warning");
});

pageTest("the others stay in sight while a field is half typed", "", async (page) => {
  await give(page, { context, value: `${groups(1)}g.options(num_gpu=1).remote()\n` });
  await field(group(page, "Bundle 0"), "GPU quantity").fill("one");
  assert.equal((await property(page, "others"))[0].state, "error");
});

pageTest("hundreds are checked off the keystroke, and it is never green meanwhile", "", async (page) => {
  await give(page, { context, value: groups(1) + calls(300) });
  assert.equal(await tone(page), "good");
  await enterText(page);
  await page.keyboard.press("ControlOrMeta+End");
  await editor(page).evaluate((element) => {
    const verdict = element.shadowRoot.querySelector("[part=verdict]");
    Object.assign(window, { tones: new Set(), afterEdit: [] });
    new MutationObserver(() => tones.add(verdict.className)).observe(verdict, { attributes: true });
    element.addEventListener("input", () => afterEdit.push(element.others));
  });
  await page.keyboard.insertText("g.options(num_gpus=99).remote()");
  await says(part(page, "other"), "The call on line 302");
  assert.deepEqual(await page.evaluate(() => [afterEdit, [...tones]]), [
    [undefined],
    ["verdict neutral", "verdict error"],
  ]);
});

pageTest("every request of a long text is checked", "", async (page) => {
  await give(page, {
    context,
    value: `${groups(1)}${calls(12)}g.options(num_gpus=99).remote()\n# ${"x".repeat(4_000_000)}\n`,
  });
  await says(part(page, "verdict"), /Another request has an error.*line 14/s);
  assert.equal(await tone(page), "error");
});

pageTest("a green verdict does not outlast its text while a long one is read", "", async (page) => {
  await give(page, { context, value: groups(1) });
  const meanwhile = await editor(page).evaluate(
    async (element, text) => {
      element.replace(text);
      await new Promise((resume) => setTimeout(resume));
      return element.shadowRoot.querySelector("[part=verdict]").className;
    },
    `${groups(16, 8)}# ${"x".repeat(1_000_000)}\n`,
  );
  assert.notEqual(meanwhile, "verdict good");
  await says(part(page, "verdict"), "Another request has an error");
});

pageTest("a group that fits is not green in a program that never finishes", "", async (page) => {
  const actors =
    "@ray.remote(num_gpus=8)\nclass A:\n    def ping(self): pass\nray.get([A.remote().ping.remote() for _ in range(2)])\n";
  const program = `import ray\npg = ray.util.placement_group([{"GPU": 9}])\nray.get(pg.ready())\n${actors}`;
  await give(page, { context, value: program });
  await says(part(page, "verdict"), /The program as a whole has an error.*It fits/s);
  assert.notEqual(await property(page, "validationMessage"), "");
});
