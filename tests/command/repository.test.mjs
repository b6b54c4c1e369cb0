// Whole folders, settings files and silenced problems, through both commands.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { describe, test } from "node:test";
import { PAST_A_LIMIT } from "../api/past-limits.mjs";
import { COMMANDS, NODES, workspace } from "./workspace.mjs";

const JSON_FORMAT = ["--format", "json"];
const group = (GPU) => `placement_group([{'GPU': ${GPU}}])\n`;
const WORKER = "import ray\n@ray.remote(num_gpus=1)\nclass Worker:\n    def step(self): pass\n";
const start = (count) =>
  `team = [Worker.remote() for _ in range(${count})]; ray.get([it.step.remote() for it in team])`;
const statuses = ({ stdout }) => Object.fromEntries(JSON.parse(stdout).map(({ file, status }) => [file, status]));
const many = (count, text) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`j${n}.py`, text(n)]));
const onUnix = { skip: process.platform === "win32" };

for (const [name, command] of Object.entries(COMMANDS)) {
  describe(name, () => {
    const open = (t, files) => workspace(t, { "nodes.json": NODES, ...files }, command);

    test("a folder's programs are judged with their modules, and idle modules are passed over", (t) => {
      const { run } = open(t, {
        "lib/start.py": `import ray\nfrom .worker import Worker\ndef go(n):\n    ${start("n")}\n`,
        "lib/worker.py": WORKER,
        "lib/idle.py": "import ray\ndef f():\n    return ray.nodes()\n",
        "ray/__init__.py": "raise ImportError",
        "bare.py": "import ray\nfrom lib.start import go\ngo(3)\n",
        "guarded.py": "from lib.start import go\nif __name__ == '__main__':\n    go(2)\n",
        "thin.py": "from lib.start import go\ngo(3)\n",
      });
      assert.deepEqual(statuses(run([".", "--nodes", "nodes.json", ...JSON_FORMAT])), {
        "bare.py": "fails",
        "guarded.py": "fits",
        "lib/worker.py": "fits",
      });
      assert.match(run(["thin.py", "--nodes", "nodes.json"]).stdout, /thin\.py never finishes.*line 4 of/s);
    });

    test("--fix on a folder mends each file, and judges a job with its mended module", (t) => {
      const { run, path } = open(t, {
        ...many(40, () => "f.options(numGpus=1).remote()\n"),
        "a.py": `import ray\nfrom worker import Worker\n${start(2)}\n`,
        "worker.py": WORKER.replace("num_gpus", "numGpus"),
      });
      const result = run([".", "--fix", "--nodes", "nodes.json", ...JSON_FORMAT]);
      assert.deepEqual([result.status, statuses(result)["a.py"]], [0, "fits"], result.stderr);
      for (let n = 0; n < 40; n++) assert.match(readFileSync(path(`j${n}.py`), "utf8"), /num_gpus/);
    });

    test("a link to its own folder, a huge file and a pipe are survived and named", onUnix, (t) => {
      const { run, path } = open(t, { "a.py": `import huge, pipe\n${group(1)}`, "huge.py": " ".repeat(17 << 20) });
      symlinkSync(".", path("loop"));
      execFileSync("mkfifo", [path("pipe.py"), path("pyproject.toml")]);
      const result = run([".", ...JSON_FORMAT]);
      assert.deepEqual([result.status, statuses(result)], [0, { "a.py": "valid" }]);
      for (const words of [/loop is a link to a folder/, /huge\.py is larger/, /pipe\.py is a pipe/]) {
        assert.match(result.stderr, words);
      }
    });

    test("a file or folder that may not be read is named, and the others are checked", onUnix, (t) => {
      // Root reads anything, unless it gives up that right.
      const plain = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
      const files = { "a.py": group(1), "closed/b.py": group(1), "secret.py": group(1) };
      const { run, path } = workspace(t, files, [...plain, ...command]);
      if (run(["--version"]).status !== 0) return t.skip("Root cannot give up its rights here.");
      for (const name of ["closed", "secret.py"]) chmodSync(path(name), 0);
      const result = run([".", ...JSON_FORMAT]);
      chmodSync(path("closed"), 0o700);
      assert.deepEqual([result.status, statuses(result)], [2, { "a.py": "valid" }]);
      assert.match(result.stderr, /closed cannot be read.*\n.*secret\.py cannot be read/);
    });

    test("a file that Python could not decode does not fit", (t) => {
      const latin1 = (head) => Buffer.from(`${head}\n# café\n${group(1)}`, "latin1");
      const { run } = open(t, { "a.py": latin1(""), "b.py": latin1("# coding: latin-1") });
      const result = run([".", "--nodes", "nodes.json", ...JSON_FORMAT]);
      assert.deepEqual(statuses(result), { "a.py": "unknown", "b.py": "fits" });
    });

    test("settings are found upward, with paths from their file, and the command line wins", (t) => {
      const { run } = open(t, {
        "pyproject.toml": '[tool.willitfit]\nnodes = "nodes.json"\nformat = "json"\n',
        "other.toml": 'format = "json"\nstrict = true\n',
        "jobs/pyproject.toml": "[tool.ruff\n",
        "jobs/big.json": '[{"resources": {"GPU": 8}}]',
        "jobs/a.py": group(2),
      });
      const status = (...args) => statuses(run(["a.py", ...args], { within: "jobs" }))["a.py"];
      assert.deepEqual(
        [status(), status("--nodes", "big.json"), status("--no-config", ...JSON_FORMAT)],
        ["fails", "fits", "valid"],
      );
      const exit = (...args) => run(["jobs/a.py", "--config", "other.toml", ...args]).status;
      assert.deepEqual([exit(), exit("--no-strict")], [1, 0]);
    });

    test("settings give a program its arguments, variables and values", (t) => {
      const { run } = open(t, {
        "willitfit.toml": 'args = [1]\nenv = { A = 10, B = 20 }\n[set]\n"cfg.n" = 100\n',
        "a.py":
          "import os, sys, ray\nn = int(sys.argv[1]) + int(os.environ['A']) + int(os.environ['B']) + cfg.n\n" +
          "ray.util.placement_group([{'GPU': n}])\n",
      });
      const asked = (...args) => JSON.parse(run(["a.py", ...JSON_FORMAT, ...args]).stdout)[0].value.bundles[0].GPU;
      assert.deepEqual([asked(), asked("--env", "B=30", "--", "2")], [131, 142]);
    });

    test("a mistake in the settings is named, with its line", (t) => {
      for (const [text, words] of [
        ['\nnode = "a"', /toml:2: There is no setting called node\. Did you mean nodes\?/],
        ['ignore = [\n"ray/job-hangs",\n"ray/job-crashs"]', /toml:3: .*Did you mean ray\/job-crashes\?/],
        ['strict = "yes"', /toml:1: strict takes true or false/],
        ['exclude = ["a["]', /toml:1: The pattern/],
        ["\n\nnodes = ", /toml:3: This cannot be read as TOML/],
      ]) {
        const { status, stdout, stderr } = open(t, { "willitfit.toml": text }).run(["--fix"], { input: "x = 1\n" });
        assert.deepEqual([status, stdout, words.test(stderr)], [2, "x = 1\n", true], stderr);
      }
    });

    test("what is excluded is left out of a search, and also when it is named", (t) => {
      const names = ["old/deep/a.py", "jobs/test_a.py", "jobs/gen/a.py", "jobs/a.py", "gen/a.py"];
      const { run } = open(t, {
        "willitfit.toml": 'exclude = ["old/", "test_*.py", "jobs/gen"]',
        ...Object.fromEntries(names.map((name) => [name, group(1)])),
      });
      for (const paths of [["."], names]) {
        assert.deepEqual(Object.keys(statuses(run([...paths, ...JSON_FORMAT]))).sort(), ["gen/a.py", "jobs/a.py"]);
      }
      const { status, stdout, stderr } = run(["gen/a.py"], { within: "jobs" });
      assert.deepEqual([status, stdout, /excluded/.test(stderr)], [0, "", true]);
    });

    test("--allow-empty passes files with no request, but not a broken request", (t) => {
      const { run } = open(t, { "a.py": "import ray", "tsconfig.json": "{// a\n}", "broken.json": '{"vCores": }' });
      const exit = (...args) => run(["--allow-empty", "--strict", ...args]).status;
      assert.deepEqual([exit("a.py"), exit("tsconfig.json"), exit("nodes.json"), exit("broken.json")], [0, 0, 0, 1]);
      assert.equal(run(["nodes.json", "nodes.json"]).status, 2);
    });

    test("an ignored rule passes, but does not fit, and its fix is not applied", (t) => {
      const input = "f.options(numGpus=1).remote()\n";
      const { run } = open(t);
      const [{ rule }] = JSON.parse(run(JSON_FORMAT, { input }).stdout)[0].problems;
      const result = run(["--ignore", rule, "--kind", "call-options", "--fix", "--nodes", "nodes.json"], { input });
      assert.deepEqual([result.status, result.stdout], [0, input]);
      assert.match(result.stderr, /1 problem silenced/);
    });
  });
}

test("both commands print the same for a folder, however the work was shared", (t) => {
  const files = { "nodes.json": NODES, "worker.py": WORKER };
  Object.assign(
    files,
    many(48, (n) => `import ray\nfrom worker import Worker\n${start(1 + (n % 4))}\n`),
  );
  const [node, native] = Object.values(COMMANDS).map(
    (command) => workspace(t, files, command).run([".", "--nodes", "nodes.json"]).stdout,
  );
  assert.equal(node.match(/py never finishes/g).length, 24);
  // The worker's own module has a request too.
  assert.match(node, /\nfails +24 files: j10\.py, .* and 12 more\nfits +25 files\n$/);
  assert.equal(native, node);
});

describe("natively, with 1 GB of memory and 30 s of processor", { skip: process.platform !== "linux" }, () => {
  const capped = ["sh", "-c", 'ulimit -d 1000000; ulimit -t 30; exec "$@"', "sh", ...COMMANDS.native];

  for (const [name, [kind, input, words]] of Object.entries(PAST_A_LIMIT)) {
    if (typeof input !== "string") continue;
    test(`${name} is refused`, (t) => {
      const { status, stdout, stderr } = workspace(t, { input }, capped).run(["--kind", kind, "input"]);
      assert.ok([1, 2].includes(status), `exit status ${status}`);
      assert.match(stdout + stderr, words);
    });
  }

  test("each worker's stack holds the deepest program", (t) => {
    const deep = `import ray\ndef f(n):\n    return ${"[".repeat(100)}f(n + 1)${"]".repeat(100)}\nf(0)\n${group(1)}`;
    const result = workspace(
      t,
      many(32, () => deep),
      capped,
    ).run([".", ...JSON_FORMAT]);
    assert.deepEqual([result.status, Object.keys(statuses(result)).length], [0, 32]);
  });
});
