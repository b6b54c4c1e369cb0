// The built page in a real browser, served from a sub-path. A test fails on any uncaught error, breach of the
// Content-Security-Policy or request to another host.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { serve } from "../../scripts/serve.mjs";
import { launch } from "../browser.mjs";

const PATIENCE_MS = 20_000;

let browser;
let server;

before(async () => {
  server = await serve(fileURLToPath(new URL("../../www/dist", import.meta.url)), { base: "/some/sub-path/" });
  browser = await launch();
});

after(() => Promise.all([browser?.close(), server?.close()]));

export const address = (fragment = "") => server.url + fragment;

/** `run` gets the page, opened at `fragment`. `logs` matches errors that it expects; other options go to the context. */
export function pageTest(name, fragment, run, { logs = /^$/, ...options } = {}) {
  test(name, async (t) => {
    const context = await browser.newContext({
      viewport: { width: 1440, height: 1000 },
      permissions: ["clipboard-read", "clipboard-write"],
      timezoneId: "Europe/Berlin",
      ...options,
    });
    t.after(() => context.close());
    context.setDefaultTimeout(PATIENCE_MS);
    const faults = [];
    context.on("weberror", (fault) => faults.push(fault.error().stack));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => {
      if (!request.url().startsWith(server.url) && !request.url().startsWith("data:")) faults.push(request.url());
    });
    const page = await context.newPage();
    await open(page, fragment);
    await run(page);
    assert.deepEqual(
      faults.filter((fault) => !logs.test(fault)),
      [],
    );
  });
}

export const editor = (page) => page.locator("will-it-fit:visible");
export const part = (page, name) => editor(page).locator(`[part~=${name}]`);
export const button = (scope, name) => scope.getByRole("button", { name, exact: typeof name === "string" });
export const group = (scope, name) => scope.getByRole("group", { name, exact: true });
export const field = (scope, name) => scope.getByLabel(name, { exact: true }).filter({ visible: true });

export async function open(page, fragment) {
  await page.goto("about:blank");
  await page.goto(address(fragment));
  await property(page, "report");
}

/** Closes the page and opens another, as a restart of the browser does. */
export async function restart(page, fragment = "") {
  const next = await page.context().newPage();
  await page.goto("about:blank");
  await open(next, fragment);
  return next;
}

export async function openTab(page, name) {
  const link = page.getByRole("navigation").getByRole("link", { name, exact: true });
  await link.click();
  await link.and(page.locator("[aria-current]")).waitFor();
}

/** Chooses an item of one of the page's menus. */
export async function choose(page, menu, item) {
  await button(page, menu).first().click();
  await button(page.locator(":popover-open"), item).first().click();
}

/** A property of the editor, once it has caught up. */
export const property = (page, name) =>
  editor(page).evaluate(async (element, name) => {
    await element.updateComplete;
    return element[name];
  }, name);

/** Sets properties of the editor, as a program would. */
export const give = (page, properties) =>
  editor(page).evaluate((element, properties) => Object.assign(element, properties).updateComplete, properties);

/** Waits until the element's text matches, and fails with the text that it has. */
export async function says(locator, pattern) {
  const matching = locator.filter({ hasText: pattern }).first();
  await matching.waitFor().catch(async () => assert.fail(`${pattern} is not in: ${await locator.allInnerTexts()}`));
}

/** Focuses a text and waits for the code editor to take it over. */
export async function enterText(page, source = "input") {
  const box = editor(page).locator(`#text-${source}`);
  await box.getByRole("textbox").focus();
  await box.locator(".cm-content:focus").waitFor();
  return box.locator(".cm-content");
}

/** Pastes wherever the focus is. */
export async function pasteHere(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+v");
  await property(page, "tagName");
}

/** Pastes over the whole of a text. */
export async function paste(page, text, source = "input") {
  await enterText(page, source);
  await page.keyboard.press("ControlOrMeta+a");
  await pasteHere(page, text);
}

/** Drops files, given as name → text, and waits for the notice that names the last. */
export async function drop(page, target, files) {
  const dataTransfer = await page.evaluateHandle((files) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(files)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await target.dispatchEvent("drop", { dataTransfer });
  await says(part(page, "notice"), Object.keys(files).at(-1));
}

export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

export const hasFocus = (locator) => locator.evaluate((element) => element.matches(":focus"));
