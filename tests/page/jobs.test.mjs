// The tabs for a Ray job and a YARN application.
import assert from "node:assert/strict";
import { button, choose, editor, field, give, hasFocus, pageTest, part, paste, property, says } from "./support.mjs";

const status = async (page) => (await property(page, "report")).status;

pageTest("a stuck job shows who holds what on which node, and what waits", "#ray-job", async (page) => {
  await says(part(page, "verdict"), "It never finishes");
  await says(part(page, "node").first(), /gpu-worker.*GPU\s*0 of 4 free.*1 × Learner\s*3 × Worker/s);
  await says(part(page, "waiting"), /GPU: 9 needed, 8 there.*1 × Worker/s);
  await button(part(page, "holder").last(), "Go to line 17").click();
  await editor(page).locator("#text-input .cm-content:focus").waitFor();
});

pageTest("another value is tried on a job, and its text stays as it is", "#ray-job", async (page) => {
  const [text, workers] = [await property(page, "value"), field(page, "--workers")];
  assert.equal(await workers.getAttribute("placeholder"), "8");
  await workers.pressSequentially("7");
  await says(part(page, "verdict"), /It fits.*With --workers=7/s);
  assert.ok(await hasFocus(workers));
  assert.equal(await property(page, "value"), text);
  await workers.fill("");
  assert.equal(await status(page), "fails");

  await button(part(page, "suggestions"), /--workers 7/).click();
  await says(part(page, "verdict"), /It fits.*With --workers 7/s);
  await button(page, "Reset").click();
  assert.equal(await status(page), "fails");
});

pageTest("a value that was tried does not outlive its job", "#ray-job", async (page) => {
  const text = await property(page, "value");
  await field(page, "--workers").fill("7");
  await paste(page, text.replace("default=8", "default=9"));
  await says(part(page, "waiting"), "2 × Worker");
});

pageTest("what is unknown about a job is asked for: a module, and a value", "#ray-job", async (page) => {
  const value = `import os, ray
from model import Worker
workers = [Worker.remote() for _ in range(int(os.environ["COUNT"]))]
ray.get([worker.go.remote() for worker in workers])
`;
  await give(page, { value });
  assert.equal(await status(page), "unknown");
  const module = "import ray\n@ray.remote(num_gpus=1)\nclass Worker:\n    def go(self): ...\n";
  const file = { name: "model.py", mimeType: "text/plain", buffer: Buffer.from(module) };
  await part(page, "job-files").getByLabel("Add files").setInputFiles(file);
  await field(page, "COUNT").fill("9");
  await says(part(page, "waiting"), "1 × Worker");
  await button(page, "Remove model.py").click();
  assert.equal(await status(page), "unknown");
});

pageTest("an application shows its executors on the nodes, and what is stranded", "#application", async (page) => {
  await says(part(page, "verdict"), "It starts, with 19 of 29 executors");
  await says(part(page, "placement"), /1 node.*driver\s*1 executor.*9 nodes.*2 executors\s*16,384 MB stranded/s);
  await says(part(page, "waiting"), "10 executors of 29");
  await says(part(page, "containers"), /executor\s*18,432 MB.*memory: 16,384 MB\s*overhead: 2,048 MB/s);
  await button(part(page, "suggestions"), /--executor-memory 15g/).click();
  await says(part(page, "verdict"), "It starts, with all 29 executors");
});

pageTest("another value is tried on an application", "#application", async (page) => {
  await field(page, "spark.executor.memory").pressSequentially("15g");
  await says(part(page, "verdict"), /all 29 executors.*With spark\.executor\.memory=15g/s);
  assert.match(await property(page, "value"), /--executor-memory 16g/);
});

for (const [kind, examples] of Object.entries({
  "ray-job": { "Tune trials that take turns": "fits", "A Serve application": "fits" },
  application: { "A PySpark script with oversized executors": "fails", "A MapReduce job": "fits" },
})) {
  pageTest(`each example of ${kind} is what its title says`, `#${kind}`, async (page) => {
    for (const [title, expected] of Object.entries(examples)) {
      await choose(page, "Examples", title);
      assert.equal(await status(page), expected, title);
    }
  });
}
