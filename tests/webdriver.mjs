// The few commands of W3C WebDriver that the tests need, for the builds of Firefox and WebKit that Playwright cannot drive.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import { onPath } from "./browser.mjs";

const PATIENCE_MS = 90_000;
const CONTROL = "\uE009";

export const ENTER = "\uE007";

const firefox = onPath("firefox-esr", "firefox");

/** Each has the programs that it `needs`, the `command` that starts its driver, and its `capabilities`. */
export const BROWSERS = {
  Firefox: {
    needs: [firefox, onPath("geckodriver")],
    command: ["geckodriver"],
    // With no names to look up, Firefox cannot call its own services.
    capabilities: { "moz:firefoxOptions": { args: ["-headless"], prefs: { "network.dns.disabled": true } } },
  },
  WebKit: {
    needs: [onPath("WebKitWebDriver"), onPath("xvfb-run")],
    // WebKitGTK has no headless mode.
    command: ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1440x1000x24", "WebKitWebDriver"],
    capabilities: {},
  },
};

/** Tries until `attempt` does not throw, and fails with its last error. */
export async function eventually(attempt) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(100);
    }
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Starts a browser, which ends with the test `t`. Selectors are looked up in the shadow root of the shown editor. */
export async function start(t, { command: [program, ...args], capabilities }) {
  const port = await freePort();
  const driver = spawn(program, [...args, "--host=127.0.0.1", `--port=${port}`], { stdio: "ignore", detached: true });
  const send = async (method, path, body) => {
    const headers = { "Content-Type": "application/json" };
    const reply = await fetch(`http://127.0.0.1:${port}${path}`, { method, headers, body: JSON.stringify(body) });
    const { value } = await reply.json();
    if (!reply.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  };
  let session;
  t.after(async () => {
    try {
      if (session) await send("DELETE", session);
    } finally {
      // The whole group, which holds the X server too.
      process.kill(-driver.pid);
    }
  });
  await eventually(() => send("GET", "/status"));
  session = `/session/${(await send("POST", "/session", { capabilities: { alwaysMatch: capabilities } })).sessionId}`;

  const post = (path, body = {}) => send("POST", session + path, body);
  const run = (script, ...args) => post("/execute/sync", { script: `return (${script})(...arguments)`, args });
  const find = (selector, text = "") =>
    eventually(async () => {
      const { centre, texts } = await run(locate, selector, text);
      assert.ok(centre, `No ${selector} says "${text}": ${texts}`);
      return centre;
    });
  // WebKit's own click and typing commands do not find their way into a shadow root, so these are raw input.
  const click = async (selector, text) => {
    const { x, y } = await find(selector, text);
    const press = [{ type: "pointerMove", x, y }, ...["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }))];
    await post("/actions", { actions: [{ type: "pointer", id: "mouse", actions: press }] });
  };
  const stroke = (value, ...between) => [{ type: "keyDown", value }, ...between, { type: "keyUp", value }];
  const replaceText = async (focused, text) => {
    await find(`${focused}:focus`);
    const keys = [...stroke(CONTROL, ...stroke("a")), ...[...text].flatMap((letter) => stroke(letter))];
    await post("/actions", { actions: [{ type: "key", id: "keyboard", actions: keys }] });
  };
  await post("/window/rect", { width: 1440, height: 1000 });
  return { run, find, click, replaceText, open: (url) => post("/url", { url }), reload: () => post("/refresh") };
}

/** Runs in the page, and scrolls to the first match that has the text. ` >> ` steps into a shadow root. */
function locate(selector, text) {
  const editor = [...document.querySelectorAll("will-it-fit")].find((element) => element.offsetParent);
  const step = (found, part) => found.flatMap((host) => [...(host?.shadowRoot?.querySelectorAll(part) ?? [])]);
  const found = selector.split(" >> ").reduce(step, [editor]);
  const texts = found.map(({ textContent }) => textContent.replace(/\s+/g, " "));
  const element = found[texts.findIndex((shown) => shown.includes(text))];
  if (!element) return { texts };
  element.scrollIntoView({ block: "center" });
  const { left, top, width, height } = element.getBoundingClientRect();
  return { centre: { x: Math.round(left + width / 2), y: Math.round(top + height / 2) } };
}
