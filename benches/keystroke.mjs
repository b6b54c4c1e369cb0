// Times a keystroke in the built page, from the key going down until the next frame has been drawn.
import { fileURLToPath } from "node:url";
import { serve } from "../scripts/serve.mjs";
import { launch } from "../tests/browser.mjs";

const ROWS = 1000;
const KEYSTROKES = 40;
const KEY_PAUSE_MS = 100;

const rows = (make) => Array.from({ length: ROWS }, (_, index) => make(index));
const property = (key, value) =>
  `  <property>\n    <name>yarn.scheduler.capacity.root.${key}</name>\n    <value>${value}</value>\n  </property>\n`;

const group = {
  kind: "placement-group",
  value: { strategy: "SPREAD", bundles: rows((index) => ({ CPU: 1 + (index % 4), GPU: 1 })) },
  context: { api: "python", nodes: [{ count: 200, resources: { CPU: 64, GPU: 8 } }] },
};
const reservation = {
  kind: "reservation",
  value: {
    queue: "plan",
    arrival: Date.now(),
    deadline: Date.now() + 86_400_000,
    interpreter: "R_ALL",
    requests: rows((index) => ({
      capability: { memory: 1024, vCores: 1 },
      numContainers: index + 1,
      duration: 60_000,
    })),
  },
  context: {},
};
const layout = {
  kind: "capacity-scheduler",
  value: `<configuration>\n${property("queues", rows((index) => `q${index}`).join())}${rows((index) => property(`q${index}.capacity`, "1w")).join("")}</configuration>\n`,
  context: { cluster: { memory: 100_000_000, vCores: 100_000 } },
};

const inField = (label, caretKey) => async (page) => {
  await page.getByLabel(label, { exact: true }).first().focus();
  await page.keyboard.press(caretKey);
};
async function inText(page) {
  await page.locator("#text-input .cm-content").focus();
  await page.keyboard.press("ControlOrMeta+End");
}

const JOBS = [
  ["1,000 bundles on 200 nodes, in the form", group, inField("CPU quantity", "End"), "1"],
  ["1,000 bundles on 200 nodes, in the text", group, inText, " "],
  ["1,000 stages, in the form", reservation, inField("Containers", "End"), "1"],
  ["1,000 queues, in the table", layout, inField("capacity of root.q0", "Home"), "1"],
  ["1,000 queues, in the text", layout, inText, " "],
];

function watch(editor) {
  window.times = { key: [], verdict: [] };
  const drawn = (list, since) =>
    requestAnimationFrame(() => {
      scheduler.postTask(() => list.push(performance.now() - since), { priority: "user-blocking" });
    });
  let pressed;
  const press = ({ timeStamp }) => {
    pressed = timeStamp;
  };
  addEventListener("keydown", press, true);
  editor.addEventListener("input", () => drawn(times.key, pressed));
  editor.addEventListener("change", () => drawn(times.verdict, pressed));
}

const quantile = (times, share) => times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))]?.toFixed(1);

const server = await serve(fileURLToPath(new URL("../www/dist", import.meta.url)));
const browser = await launch();
console.log("| keystroke | key drawn, median ms | 95th percentile | verdict drawn, median ms |\n|---|---|---|---|");
for (const [name, { kind, value, context }, enter, key] of JOBS) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.goto(`${server.url}#${kind}`);
  const editor = page.locator("will-it-fit");
  await editor.evaluate((element, given) => Object.assign(element, given).updateComplete, { context, value });
  await page.locator("#text-input .cm-content").waitFor();
  await enter(page);
  await editor.evaluate(watch);
  for (let count = 0; count < KEYSTROKES; count++) {
    await page.keyboard.press(count % 2 === 0 ? key : "Backspace");
    await page.waitForTimeout(KEY_PAUSE_MS);
  }
  const times = await page.evaluate(() => window.times);
  console.log(
    `| ${name} | ${quantile(times.key, 0.5)} | ${quantile(times.key, 0.95)} | ${quantile(times.verdict, 0.5)} |`,
  );
  await page.close();
}
await browser.close();
await server.close();
