import assert from "node:assert/strict";
import { lstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { NODES, workspace } from "./command/workspace.mjs";

test("underlines the fault, after tabs and wide characters too", (t) => {
  const { status, stdout } = workspace(t, {
    "a.json": '{"capability": {"memory": 1, "vCores": 1,\n\t"显卡": 1}, "numContainers": 0}',
  }).run(["a.json"]);
  assert.equal(status, 1);
  assert.ok(
    stdout.includes(`--> a.json:2:29\n 2 |     "显卡": 1}, "numContainers": 0}\n   | ${" ".repeat(33)}^\n`),
    stdout,
  );
  assert.match(stdout, /a\.json \(reservation-request\): 1 error\n$/);
});

test("checks each group of a script, and shows where the bundles go or what would work", (t) => {
  const script =
    "if x: placement_group([{'GPU': 1}] * 2)\nelse: placement_group([{'GPU': 1}] * 2, strategy='STRICT_PACK')\n";
  const { status, stdout } = workspace(t, { "a.py": script, "nodes.json": NODES }).run([
    "a.py",
    "--nodes",
    "nodes.json",
  ]);
  assert.equal(status, 1);
  assert.match(stdout, /a\.py:1 \(placement-group\): placed, no error\n +bundle +asks for +node\n +0 +GPU 1 +0 worker/);
  assert.match(stdout, /a\.py:2 \(placement-group\): impossible, 1 error\n +would work: /);
});

test("says what was skipped, which fails only under --strict", (t) => {
  const { run } = workspace(t);
  const input = "placement_group([{'CPU': 1}])";
  assert.match(run([], { input }).stdout, /no error; not fully checked without --nodes/);
  assert.deepEqual(
    [[], ["--strict"]].map((args) => run(args, { input }).status),
    [0, 1],
  );
});

test("prints a list's sorted order, and colour only when asked", (t) => {
  const { run } = workspace(t);
  const input = '[{"memory": 2, "vCores": 1}, {"memory": 1, "vCores": 1}]';
  assert.match(run([], { input }).stdout, /order +item +decided by\n +1 +1\n +2 +0 +memory\n$/);
  assert.deepEqual(
    ["0", "1"].map((colour) => run([], { input, colour }).stdout.includes("\x1b[")),
    [false, true],
  );
});

test("a problem in a context file is shown in that file", (t) => {
  const { stdout } = workspace(t, { "n.json": '[{"resources": {"CPU": "many"}}]' }).run(["--nodes", "n.json"], {
    input: "placement_group([{'CPU': 1}])",
  });
  assert.match(stdout, /--> n\.json:1:24/);
});

test("writes JSON and GitHub annotations, with the user's text escaped", (t) => {
  const { run } = workspace(t, {
    "a,b.json": '{"numContainers": 1, "capability": {"memory": 1, "vCores": 1}, "%\\n::x\\u001b": 1}',
  });
  const [result] = JSON.parse(run(["a,b.json", "--format", "json"]).stdout);
  assert.deepEqual([result.file, result.kind, result.ok], ["a,b.json", "reservation-request", false]);
  assert.match(
    run(["a,b.json", "--format=github"]).stdout,
    /^::error file=a%2Cb\.json,line=1,col=64,title=input\/unknown-key::"%25[^\n]*%0A[^\n]*\n$/,
  );
  assert.ok(!run(["a,b.json"]).stdout.includes("\x1b"));
});

test("--fix applies only safe fixes, and keeps all other bytes, the mode and a link", (t) => {
  const text = '\ufeff{"capability": {"memory": "1024", "vcores": 1},\r\n "numContainers": 10, "Concurrency": 3,}\r\n';
  const { run, path } = workspace(t, { "real.json": text });
  symlinkSync("real.json", path("link.json"));
  assert.equal(run(["--fix", "link.json"]).status, 1);
  const fixed = '\ufeff{"capability": {"memory": 1024, "vCores": 1},\r\n "numContainers": 10, "concurrency": 3}\r\n';
  assert.equal(readFileSync(path("real.json"), "utf8"), fixed);
  assert.deepEqual(
    [statSync(path("real.json")).mode & 0o777, lstatSync(path("link.json")).isSymbolicLink()],
    [0o640, true],
  );
  assert.deepEqual(readdirSync(path("")).sort(), ["link.json", "real.json"]);
  assert.equal(run(["--fix"], { input: text }).stdout, fixed);
  assert.equal(run(["--fix"], { input: "not a request" }).stdout, "not a request");
});

test("exits with 2 when it cannot run, and still checks the other files", (t) => {
  const latin1 = Buffer.from('{"vcores": 1, "memory": 1, "é": 1}', "latin1");
  const { run, path } = workspace(t, {
    "latin1.json": latin1,
    "good.json": '{"memory": 1, "vCores": 1}',
    "notes.txt": "hello",
  });
  const cases = [
    [["--fix", "latin1.json"], /not UTF-8/],
    [["absent.json"], /absent\.json/],
    [["--nodes", "absent.json"], /absent\.json, given for --nodes, cannot be read/],
    [["--set", "workers"], /--set takes NAME=VALUE/],
    [["--kind", "queue"], /not a kind/],
    [["--format", "yaml"], /--format takes/],
    [["--explain", "nothing"], /no rule called/],
    [["--frobnicate"], /--frobnicate/],
  ];
  for (const [args, words] of cases) {
    const { status, stderr } = run([...args, "good.json"]);
    assert.deepEqual([status, words.test(stderr)], [2, true], stderr);
  }
  const { status, stderr } = run(["notes.txt"]);
  assert.deepEqual([status, /name it with --kind/.test(stderr)], [2, true]);
  assert.match(run(["absent.json", "good.json"]).stdout, /good\.json \(resource\): no error/);
  assert.deepEqual(readFileSync(path("latin1.json")), latin1);
});

test("--explain describes a rule", (t) => {
  assert.match(workspace(t).run(["--explain", "yarn/stage-gangs"]).stdout, /whole gangs[\s\S]*Fires on[\s\S]*Passes/);
});

test("--print writes the export alone, and nothing for a request with an error", (t) => {
  const { run } = workspace(t);
  const printed = (input) => run(["--print", "json"], { input }).stdout;
  assert.deepEqual(JSON.parse(printed("placement_group([{'CPU': 1}])")).bundles, [{ CPU: 1 }]);
  assert.equal(printed("placement_group([])"), "");
});

test("--settings takes several files, and a problem is shown in its own", (t) => {
  const xml = (name, value) =>
    `<?xml version="1.0"?>\n<configuration>\n<property><name>yarn.${name}</name><value>${value}</value></property>\n</configuration>\n`;
  const files = {
    "a.xml": xml("resourcemanager.placement-constraints.handler", "scheduler"),
    "b.xml": xml("scheduler.minimum-allocation-mb", "1 GB"),
  };
  const input = '{"numAllocations": 1, "resources": {"memory": 1024, "vCores": 1}}';
  assert.match(
    workspace(t, files).run(["--settings", "a.xml", "--settings", "b.xml"], { input }).stdout,
    /--> b\.xml:3:\d+\n.*1 GB/,
  );
});

test("judges together the groups that a script holds at once, however many", (t) => {
  const nodes = (GPU) => JSON.stringify([{ resources: { GPU } }]);
  const { run } = workspace(t, { "1.json": nodes(1), "39.json": nodes(39), "40.json": nodes(40) });
  const script = (count) => ({ input: "placement_group([{'GPU': 1}])\n".repeat(count) });
  assert.match(
    run(["--nodes", "1.json"], script(2)).stdout,
    /:1 \(placement-group\): placed.*:2 \(placement-group\): impossible/s,
  );
  assert.match(
    run(["--nodes", "39.json"], script(40)).stdout,
    /:40 \(placement-group, with those before it\): 1 error\n$/,
  );
  const { status, stdout } = run(["--nodes", "40.json", "--print", "python"], script(40));
  assert.deepEqual([status, stdout.match(/^pg = /gm).length], [0, 40]);
});

test("--fix never gives two keys one name", (t) => {
  const { stdout } = workspace(t).run(["--fix"], { input: "f.options(numGpus=1, NUM_GPUS=1)" });
  assert.equal(stdout, "f.options(num_gpus=1, NUM_GPUS=1)");
});

test("--fix mends thousands of requests in Python, YAML and JSON", (t) => {
  const { run } = workspace(t);
  const many = (line) => line.repeat(1500);
  const deployment = (strategy) => `- placement_group_bundles: [{CPU: 1}]\n  placement_group_strategy: ${strategy}\n`;
  for (const [broken, mended] of [
    ["numGpus", "num_gpus"].map((key) => many(`f.options(${key}=1).remote()\n`)),
    ["pack", "PACK"].map((strategy) => `deployments:\n${many(deployment(strategy))}`),
    [",", ""].map((comma) => `[${many(`{"memory": 1, "vCores": 1${comma}},\n`)}{"memory": 1, "vCores": 1}]`),
  ]) {
    const { status, stdout } = run(["--fix"], { input: broken });
    assert.deepEqual([status, stdout], [0, mended]);
  }
});

test("folds equal bundles, in the order and on each node", (t) => {
  const { run } = workspace(t, { "nodes.json": NODES });
  const input = "placement_group([{'CPU': 1}] * 6 + [{'GPU': 1}], strategy='PACK')";
  assert.match(run([], { input }).stdout, /\n +1 +6 \(GPU 1\)\n +2–7 +0–5 \(CPU 1\) +GPU\n$/);
  assert.match(
    run(["--nodes", "nodes.json"], { input }).stdout,
    /node\n +6 +GPU 1 +0 worker\n +0–3 +CPU 1 +0 worker\n +4–5 +CPU 1 +1 worker\n/,
  );
});

test("shows each stage of an admitted reservation, and that it repeats", (t) => {
  const { run } = workspace(t, { "cluster.json": '{"memory": 4096, "vCores": 4}' });
  const stage = { capability: { memory: 1024, vCores: 1 }, numContainers: 1, duration: 3_600_000 };
  const arrival = Date.UTC(2100, 0, 1);
  const once = { queue: "a", arrival, deadline: arrival + 7_200_000, interpreter: "R_ORDER", requests: [stage, stage] };
  const shown = (request) => run(["--cluster", "cluster.json"], { input: JSON.stringify(request) }).stdout;
  assert.match(shown(once), /\n +0 +\S+T00:00:00Z +\S+T01:00:00Z +1024 MB.*\n +1 +\S+T01:00:00Z +\S+T02:00:00Z/);
  assert.doesNotMatch(shown(once), /Repeats/);
  assert.match(shown({ ...once, recurrence: "86400000" }), /Repeats every 24 h/);
  assert.match(shown({ ...once, interpreter: "R_ANY" }), /\n +\d +not placed\n/);
});

test("marks stopped queues", (t) => {
  const keys = ["queues=a,b", "a.capacity=50", "b.capacity=50", "b.state=STOPPED"];
  const { stdout } = workspace(t).run([], {
    input: keys.map((key) => `yarn.scheduler.capacity.root.${key}\n`).join(""),
  });
  assert.match(stdout, /root\.a +50%.*\n +root\.b \(stopped\) +50%/);
});

test("--fix counts the fixes of one title, and says why it left the others", (t) => {
  const { run } = workspace(t);
  const { stderr } = run(["--fix"], { input: "f.options(numGpus=1).remote()\n".repeat(3) });
  assert.match(stderr, /^fixed <stdin>: .*num_gpus.* \(3 times\)\n<stdin>/);
  assert.doesNotMatch(stderr, /not applied/);
  const input = '{"capability": {"memory": 1, "vCores": 1}, "numContainers": 1, "duration": "30m"}';
  assert.match(run(["--fix"], { input }).stderr, /1 problem has a fix that was not applied, because it could change/);
  assert.doesNotMatch(run([], { input }).stdout, /not applied/);
});

test("--fix keeps a file's encoding", (t) => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  const text = (key) => `{"memory": 1, "${key}": 1, "显卡😀": 1}\r\n`;
  const { run, path } = workspace(t, { "le.json": utf16(text("vcores")), "be.json": utf16(text("vcores")).swap16() });
  run(["--fix", "le.json", "be.json"]);
  assert.deepEqual(readFileSync(path("le.json")), utf16(text("vCores")));
  assert.deepEqual(readFileSync(path("be.json")), utf16(text("vCores")).swap16());
});

test("--fix hands standard input back when it cannot run", (t) => {
  const { status, stdout } = workspace(t).run(["--fix", "--nodes", "absent.json"], { input: "x = 1\n" });
  assert.deepEqual([status, stdout], [2, "x = 1\n"]);
});

test("searches a folder, passing over what is hidden, vendored or no request, and naming what it cannot read", (t) => {
  const wrong = "placement_group([])";
  const { run, path } = workspace(t, {
    "jobs/b.py": "placement_group([{'CPU': 1}])",
    "jobs/a/stage.json": '{"memory": 1, "vCores": 1}',
    "jobs/util.py": "x = 1",
    "jobs/huge.json": " ".repeat(17 << 20),
    "nodes.json": NODES,
    "tsconfig.json": '{\n// A comment.\n"include": []}',
    "app.json": '{"name": "app", "version": "1", "main": "app.js", "resources": ["icon.png"]}',
    ".git/a.py": wrong,
    "node_modules/a.py": wrong,
    "env/pyvenv.cfg": "",
    "env/a.py": wrong,
  });
  symlinkSync("..", path("jobs/up"));
  symlinkSync("self.py", path("jobs/self.py"));
  const { status, stdout, stderr } = run([".", "--format", "json"]);
  const files = new Set(JSON.parse(stdout).map(({ file }) => file));
  assert.deepEqual([status, [...files]], [0, ["jobs/a/stage.json", "jobs/b.py"]]);
  for (const words of [/up is a link to a folder/, /self\.py cannot be read/, /huge\.json is larger than the limit/]) {
    assert.match(stderr, words);
  }
});

test("--settings takes a folder", (t) => {
  const { run } = workspace(t, {
    "conf/yarn-site.xml":
      "<configuration><property><name>yarn.scheduler.minimum-allocation-mb</name><value>4096</value></property></configuration>",
    "conf/log4j.properties": "yarn.scheduler.minimum-allocation-mb=2048",
    "empty/notes.txt": "",
  });
  const input = '{"numAllocations": 1, "resources": {"memory": 1024, "vCores": 1}}';
  assert.equal(
    JSON.parse(run(["--settings", "conf", "--format=json"], { input }).stdout)[0].outcome.granted.memory,
    4096,
  );
  assert.equal(run(["--settings", "empty"], { input }).status, 2);
});

test("follows a job's files within the project's folder, and no further", (t) => {
  const submit = (file) => `spark-submit --master yarn --num-executors $N --properties-file ${file} app.jar\n`;
  const { run: runIn, path } = workspace(t, {
    "outside.conf": "spark.executor.memory 16g\n",
    "project/conf/job.conf": "spark.executor.memory 16g\n",
    "project/nodes.json": '[{"memory": 53248, "vCores": 16, "count": 10}]',
    "project/yarn.properties": "yarn.scheduler.maximum-allocation-mb=53248\n",
  });
  symlinkSync("../../outside.conf", path("project/conf/link.conf"));
  mkdirSync(path("project/bin"));
  const run = (file) => {
    writeFileSync(path("project/bin/submit.sh"), submit(file));
    const args = ["bin/submit.sh", "--cluster", "nodes.json", "--settings", "yarn.properties", "--env", "N=29"];
    return runIn(args, { within: "project" }).stdout;
  };
  assert.match(run("conf/job.conf"), /^bin\/submit\.sh starts, with \d+ of 29 executors\.\n {2}Each asks.*16g/m);
  for (const file of ["../outside.conf", "conf/link.conf"]) {
    assert.match(run(file), /with all 29 executors.*Part of it cannot be judged/s);
  }
});

test("context that cannot be read is exit status 2", (t) => {
  const { run } = workspace(t, { "n.json": '[{"resources": ' });
  const { status, stderr } = run(["--nodes", "n.json"], { input: "placement_group([{'CPU': 1}])" });
  assert.deepEqual([status, /n\.json cannot be read/.test(stderr)], [2, true]);
});

test("no control character reaches the terminal raw, in any format", (t) => {
  const controls = "\x1b[2J\x07\x7f\x9b\u202e";
  const name = `a${controls}.json`;
  const { run } = workspace(t, { [name]: JSON.stringify({ bundles: [{ [controls]: -1 }], [controls]: 1 }) });
  for (const format of ["text", "json", "github"]) {
    const { stdout, stderr } = run([name, `absent${controls}`, "--format", format]);
    assert.match(stdout, /unknown-key/);
    assert.doesNotMatch((stdout + stderr).replaceAll("\n", ""), /[\p{Cc}\u202e]/u, format);
  }
  assert.equal(JSON.parse(run([name, "--format", "json"]).stdout)[0].file, name);
});

const STATUSES = ["fails", "waits", "unknown", "valid", "fits"];
const fileCases = readFileSync(new URL("command/files.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");

for (const { id, why, files, args, exit, status, kept = {} } of fileCases.map((line) => JSON.parse(line))) {
  test(`${id}: ${why}`, (t) => {
    const { run, path } = workspace(t, files);
    const result = run(["--format", "json", ...args]);
    assert.ok((exit ?? [0, 1]).includes(result.status), `exit status ${result.status}: ${result.stderr}`);
    for (const [name, texts] of Object.entries(kept)) {
      for (const text of texts) assert.ok(readFileSync(path(name), "utf8").includes(text), `${name} lost ${text}`);
    }
    if (!status) return;
    const reports = JSON.parse(result.stdout);
    const worst = STATUSES.find((candidate) => reports.some((report) => report.status === candidate));
    assert.ok(status.includes(worst), `${worst}, not ${status}`);
  });
}
