import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { launch } from "../browser.mjs";

const browser = await launch();
after(() => browser.close());
const file = (path) => fileURLToPath(new URL(path, import.meta.url));

test("react-hook-form shows errors on the right fields, and submits its own with the clean record", async () => {
  const { outputFiles } = await build({
    entryPoints: [file("job-form.jsx")],
    bundle: true,
    write: false,
    jsx: "automatic",
  });
  const page = await browser.newPage();
  await page.addScriptTag({ content: outputFiles[0].text });
  let count = 0;
  const submit = async () => {
    await page.click("button");
    await page.getByText(`Submit (${++count})`).waitFor();
    return Object.fromEntries(
      await page.$$eval("output", (all) => all.map((output) => [output.dataset.for, output.textContent])),
    );
  };

  const errors = await submit();
  assert.deepEqual(Object.keys(errors), ["strategy", "bundles.0.0.quantity"]);
  assert.match(errors.strategy, /Did you mean PACK\?/);
  assert.match(errors["bundles.0.0.quantity"], /"two" is not a number/);

  await page.fill("[name=strategy]", "PACK");
  await page.fill('[name="bundles.0.0.quantity"]', "9");
  await submit();
  assert.equal(await page.evaluate("window.submitted"), undefined);

  await page.fill('[name="bundles.0.0.quantity"]', "2");
  assert.deepEqual(await submit(), {});
  const { owner, strategy, bundles } = await page.evaluate("window.submitted");
  assert.deepEqual(
    [owner, strategy, bundles],
    ["ml-team", "PACK", [{ CPU: 2, memory: 2 ** 33, "node:10.0.0.1": 0.01 }]],
  );
});

test("validateForm reads local times and units, and leaves the page's own messages alone", async () => {
  const page = await browser.newPage({ timezoneId: "Asia/Tokyo" });
  await page.setContent(`<form>
    <input name="ticket"><input name="queue" value="nightly"><input name="elements" value="a name that hides a member">
    <input name="arrival" type="datetime-local" value="2035-01-01T09:00"><input name="deadline" type="datetime-local" value="2035-01-01T10:00">
    <input name="interpreter" type="radio" value="R_ALL" checked><input name="interpreter" type="radio" value="R_ANY">
    <input name="requests.3.capability.memory" value="2 GiB"><input name="requests.3.capability.vCores" type="number" value="1">
    <select name="requests.3.numContainers"><option>10</select><input name="requests.3.concurrency" value="3">
    <input name="requests.3.duration" value="30m"><input name="requests.9.duration" value="never" disabled></form>`);
  await page.addScriptTag({ path: file("../../dist/willitfit.global.js") });
  const validate = () =>
    page.evaluate(() => {
      const { value } = willitfit.validateForm(document.forms[0], "reservation", { now: 0 });
      const invalid = [...document.querySelectorAll("input:invalid, select:invalid")];
      return { value, messages: Object.fromEntries(invalid.map((field) => [field.name, field.validationMessage])) };
    });
  await page.$eval("[name=ticket]", (field) => field.setCustomValidity("Name a ticket."));

  const { messages } = await validate();
  assert.deepEqual(Object.keys(messages), ["ticket", "requests.3.concurrency"]);
  assert.match(messages["requests.3.concurrency"], /10 containers do not divide into gangs of 3/);

  await page.fill('[name="requests.3.concurrency"]', "");
  const mended = await validate();
  assert.deepEqual(mended.messages, { ticket: "Name a ticket." });
  assert.deepEqual([mended.value.arrival, mended.value.interpreter], [Date.UTC(2035, 0, 1), "R_ALL"]);
  assert.deepEqual(mended.value.requests, [
    { capability: { memory: 2048, vCores: 1 }, numContainers: 10, concurrency: 1, duration: 1_800_000 },
  ]);
});

async function plainForm(markup) {
  const page = await browser.newPage();
  await page.setContent(markup);
  await page.addScriptTag({ path: file("../../dist/willitfit.global.js") });
  const validate = () => page.evaluate(() => willitfit.validateForm(document.forms[0], "resource").ok);
  return { page, validate, isValid: () => page.evaluate(() => document.forms[0].checkValidity()) };
}

test("validateForm keeps a message that the page sets on a field that it had marked", async () => {
  const { page, validate } = await plainForm(
    '<form><input name="memory" value="x"><input name="vCores" value="1"></form>',
  );
  assert.equal(await validate(), false);
  await page.$eval("[name=memory]", (field) => field.setCustomValidity("Over your quota."));
  for (const typed of ["y", "1024"]) {
    await page.fill("[name=memory]", typed);
    await validate();
    assert.equal(await page.$eval("[name=memory]", (field) => field.validationMessage), "Over your quota.");
  }
});

test("an error in a hidden field blocks a plain form", async () => {
  const { page, validate, isValid } = await plainForm(
    '<form><input type="hidden" name="memory" value="x"><input type="hidden" name="vCores" value="1"><button>Send</button></form>',
  );
  await validate();
  assert.equal(await isValid(), false);
  await page.$eval("[name=memory]", (field) => Object.assign(field, { value: "1024" }).value);
  await validate();
  assert.equal(await isValid(), true);
});

test("a reset clears a plain form's messages, and then its first values are checked", async () => {
  const { page, validate } = await plainForm('<form><input name="memory" value="1024"><input name="vCores"></form>');
  await page.fill("[name=memory]", "x");
  await page.fill("[name=vCores]", "1");
  await validate();
  const invalidAtOnce = await page.evaluate(() => {
    document.forms[0].reset();
    return document.querySelectorAll("input:invalid").length;
  });
  assert.equal(invalidAtOnce, 0);
  assert.equal(await page.locator("input:invalid").getAttribute("name"), "vCores");
});

test("a React render with an inline value and context leaves the typing alone", async () => {
  const { outputFiles } = await build({
    entryPoints: [file("inline-props.jsx")],
    bundle: true,
    write: false,
    jsx: "automatic",
  });
  const page = await browser.newPage();
  await page.route("**/*", (route) => route.fulfill({ contentType: "text/html", body: "<body>" }));
  await page.goto("http://127.0.0.1/");
  await page.addScriptTag({ content: outputFiles[0].text });
  const [asked, had] = ["Bundle 0", "Node type 0"].map((name) =>
    page.getByRole("group", { name }).getByLabel("CPU quantity"),
  );
  await asked.fill("3");
  await had.fill("16");
  await page.getByText("Renders after 2 edits").waitFor();
  assert.deepEqual([await asked.inputValue(), await had.inputValue()], ["3", "16"]);
});
