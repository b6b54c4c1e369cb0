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

/** `run` gets the page, opened at `fragment`. `options` go to the browser context. */
export function pageTest(name, fragment, run, options = {}) {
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
    assert.deepEqual(faults, []);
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
  await part(page, "verdict").waitFor();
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

export async function paste(page, text, source = "input") {
  await enterText(page, source);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
  await property(page, "tagName");
}

export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

export const hasFocus = (locator) => locator.evaluate((element) => element.matches(":focus"));
