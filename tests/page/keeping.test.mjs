// Share links and drafts. The fixtures are of format 1, which every later version has to read.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { deflateSync, inflateSync } from "node:zlib";
import {
  address,
  button,
  choose,
  clipboard,
  field,
  group,
  open,
  openTab,
  pageTest,
  part,
  paste,
  pasteHere,
  property,
  restart,
  says,
} from "./support.mjs";
import { RAY_CLUSTER } from "./texts.mjs";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").trim();
const linkTo = (content) => `#v1.${deflateSync(content).toString("base64url")}`;
const name = (page) => field(part(page, "form"), "Name");
const banners = (page) => page.locator("#banners");
const KEY = "willitfit:draft:placement-group";

pageTest("a draft survives a reload, even one that cannot be read", "", async (page) => {
  await field(group(page, "Bundle 0"), "memory quantity").fill("8 Gi half typed");
  await page.reload();
  assert.equal(await field(group(page, "Bundle 0"), "memory quantity").inputValue(), "8 Gi half typed");
});

pageTest("a new tab starts from the draft, and each tab then keeps its own", "", async (page) => {
  await name(page).fill("first");
  await page.reload();
  const other = await page.context().newPage();
  await open(other, "");
  assert.equal(await name(other).inputValue(), "first");
  await name(other).fill("second");
  await other.reload();
  await page.reload();
  assert.deepEqual([await name(page).inputValue(), await name(other).inputValue()], ["first", "second"]);
});

pageTest("a link holds the whole state", "#reservation", async (page) => {
  await field(group(page, "Stage 0"), "Duration").fill("1.5h");
  const draft = await property(page, "draft");
  await button(page, "Copy link").click();
  await button(page, "Copied").waitFor();
  await open(page, new URL(await clipboard(page)).hash);
  await says(banners(page), "This is a shared link");
  assert.deepEqual(JSON.stringify(await property(page, "draft")), JSON.stringify(draft));
});

pageTest("a link holds nothing that is switched off", "", async (page) => {
  await pasteHere(page, `# secret\n${RAY_CLUSTER}`);
  await group(page, "Nodes").getByRole("radio", { name: "None" }).check();
  await button(page, "Copy link").click();
  await button(page, "Copied").waitFor();
  const content = inflateSync(Buffer.from((await clipboard(page)).split("#v2.")[1], "base64url")).toString();
  assert.match(content, /STRICT_SPREAD/);
  assert.doesNotMatch(content, /secret|gpu-worker/);
});

pageTest("what two browser tabs hold is there after a restart", "", async (page) => {
  const other = await page.context().newPage();
  await open(other, "");
  await name(page).fill("first");
  await name(other).fill("second");
  await page.goto("about:blank");
  const next = await restart(other);
  const shown = await name(next).inputValue();
  await choose(next, "Earlier", /^Placement group/);
  assert.deepEqual([shown, await name(next).inputValue()].sort(), ["first", "second"]);
});

pageTest("what an example or a paste replaces can be brought back after a restart", "", async (page) => {
  await name(page).fill("composed");
  await field(group(page, "Node type 0"), "GPU quantity").fill("8");
  await paste(page, 'placement_group([{"CPU": 1}], name="pasted")');
  await pasteHere(page, RAY_CLUSTER);
  await choose(page, "Examples", "Start blank");
  const next = await restart(page);
  for (const called of ["composed", "pasted"]) {
    await choose(next, "Earlier", new RegExp(`^Placement group “${called}”`));
    assert.equal(await name(next).inputValue(), called);
  }
  await choose(next, "Earlier", /^My Ray cluster/);
  assert.equal(await field(group(next, "Node type 0"), "GPU quantity").inputValue(), "8");
});

pageTest("the Down key opens the examples, and chooses none", "", async (page) => {
  await name(page).fill("mine");
  await button(page, "Examples").press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  assert.equal(await page.locator(":popover-open :focus").innerText(), "A placement that PACK misses");
  await page.keyboard.press("Escape");
  assert.equal(await name(page).inputValue(), "mine");
});

pageTest("opening and editing a link leaves the draft alone", "", async (page) => {
  await name(page).fill("mine");
  await page.goto(address(fixture("link-format-1.txt")));
  await says(banners(page), "This is a shared link");
  await name(page).fill("theirs, edited");
  await page.waitForURL(({ hash }) => hash !== fixture("link-format-1.txt"));
  await page.reload();
  assert.equal(await name(page).inputValue(), "theirs, edited");
  await button(page, "Back to my draft").click();
  assert.equal(await name(page).inputValue(), "mine");

  await page.goBack();
  await button(page, "Make this my draft").click();
  await says(part(page, "notice"), "Replaced your draft");
  assert.equal(await name(page).inputValue(), "theirs, edited");
  await button(part(page, "notice"), "Undo").click();
  assert.equal(await name(page).inputValue(), "mine");
});

async function showsTheFixture(page) {
  assert.equal(await name(page).inputValue(), "format one");
  assert.equal(await field(group(page, "Bundle 0"), "memory quantity").inputValue(), "1.5 GiB");
  const { value, outcome } = await property(page, "report");
  assert.deepEqual(value.bundles, [{ CPU: 2, memory: 1.5 * 1024 ** 3 }, ...Array(3).fill({ CPU: 12, GPU: 2 })]);
  assert.equal(outcome.placement, "impossible");
}

pageTest("a link of format 1 opens", fixture("link-format-1.txt"), showsTheFixture);

pageTest("a draft of format 1 opens", "", async (page) => {
  await page.evaluate(([key, saved]) => localStorage.setItem(key, saved), [KEY, fixture("draft-format-1.json")]);
  await page.reload();
  await showsTheFixture(page);
});

const FORMAT_1 = JSON.parse(fixture("drafts-format-1.json"));

pageTest("each draft of format 1 keeps its own cluster, in this visit and the next", "", async (page) => {
  await page.evaluate((drafts) => {
    for (const [kind, { saved }] of Object.entries(drafts)) localStorage.setItem(`willitfit:draft:${kind}`, saved);
  }, FORMAT_1);
  for (let visit = 0, next = page; visit < 2; visit++) {
    next = await restart(next);
    for (const [kind, { value, context, ok }] of Object.entries(FORMAT_1)) {
      await next.goto(address(`#${kind}`));
      await next.locator(`[aria-current][href="#${kind}"]`).waitFor();
      const report = await property(next, "report");
      assert.deepEqual(JSON.parse(JSON.stringify(await property(next, "context"))), context, kind);
      assert.deepEqual([report.value, report.ok], [value, ok], kind);
    }
    await openTab(next, "Placement group");
    await group(next, "Nodes").getByRole("radio", { name: "Compose" }).check();
    assert.equal(await field(group(next, "Node type 0"), "GPU quantity").inputValue(), "7");
    await group(next, "Nodes").getByRole("radio", { name: "Paste" }).check();
  }
});

pageTest("each link of format 1 opens with its own cluster, and leaves one's own alone", "", async (page) => {
  await field(group(page, "Node type 0"), "GPU quantity").fill("8");
  for (const [kind, { link, value, context }] of Object.entries(FORMAT_1)) {
    await open(page, link);
    assert.deepEqual(JSON.parse(JSON.stringify(await property(page, "context"))), context, kind);
    assert.deepEqual((await property(page, "report")).value, value, kind);
  }
  await open(page, "");
  assert.equal(await field(group(page, "Node type 0"), "GPU quantity").inputValue(), "8");
});

pageTest("a damaged, oversized or newer link says so, and shows the draft", "", async (page) => {
  await name(page).fill("mine");
  const good = fixture("link-format-1.txt");
  const links = [
    [good.slice(0, -20), /damaged/],
    [`${good.slice(0, 200)}${good[200] === "A" ? "B" : "A"}${good.slice(201)}`, /damaged/],
    ["#v1.%%%", /damaged/],
    [linkTo("null"), /damaged/],
    [linkTo('{"kind": "reservation", "draft": {"text": 1}}'), /damaged/],
    [
      linkTo(`{"kind": "reservation", "draft": {"text": "", "lead": "form", "context": {}, "implied": {}, "spare": {},
      "form": {"queue": ${"[".repeat(100_000)}${"]".repeat(100_000)}}}}`),
      /damaged/,
    ],
    [linkTo(Buffer.alloc(64 * 1024 * 1024, " ")), /too large/],
    [good.replace("v1", "v3"), /newer version/],
  ];
  for (const [link, message] of links) {
    await open(page, link);
    await says(banners(page), message);
    assert.equal(await name(page).inputValue(), "mine");
  }
});

pageTest("a saved draft that cannot be read is set aside, not overwritten", "", async (page) => {
  await page.evaluate((key) => localStorage.setItem(key, '{"format": 1, "dra'), KEY);
  await page.reload();
  await says(banners(page), "could not be read");
  assert.equal(await page.evaluate((key) => localStorage.getItem(`${key}:unreadable`), KEY), '{"format": 1, "dra');
});

pageTest("the warning of full storage stays until the draft is saved", "", async (page) => {
  await page.evaluate(() => {
    for (let size = 2 ** 23, filled = ""; size >= 1024; size /= 2) {
      try {
        localStorage.setItem("filler", filled + "x".repeat(size));
        filled += "x".repeat(size);
      } catch {}
    }
    localStorage.setItem("filler", localStorage.getItem("filler").slice(4096));
  });
  const script = `placement_group([{"CPU": 1}])\n# ${"long ".repeat(2000)}\n`;
  await paste(page, script);
  await says(banners(page), "“Placement group” would not survive");
  await openTab(page, "Sizing");
  await field(page, "Vcores").fill("2");
  await page.waitForFunction(() => localStorage.getItem("willitfit:draft:resource-sizing"));
  await says(banners(page), "“Placement group” would not survive");

  await page.evaluate(() => localStorage.removeItem("filler"));
  await button(page, "Try again").click();
  assert.equal(await banners(page).innerText(), "");
  assert.equal(await property(await restart(page), "value"), script);
});
