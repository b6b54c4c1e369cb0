// Share links and drafts. The fixtures are of format 1, which every later version has to read.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { deflateSync } from "node:zlib";
import { address, button, clipboard, field, group, open, pageTest, part, property, says } from "./support.mjs";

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
    [good.replace("v1", "v2"), /newer version/],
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

pageTest("full storage is reported", "", async (page) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("Full", "QuotaExceededError");
    };
  });
  await name(page).fill("mine");
  await says(banners(page), "would not survive a reload");
});
