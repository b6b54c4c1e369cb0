// Steps of programs that use only Ray's core. Each just fits the room or, if `over`, asks for a little too much.
import { withCpu } from "./room.mjs";
import { indent, literal } from "./script.mjs";

const GIB = 2 ** 30;
const SHAPES = [
  { CPU: 1 },
  { CPU: 1 },
  { CPU: 2 },
  { CPU: 2 },
  { CPU: 3 },
  { GPU: 1 },
  { GPU: 0.5 },
  { CPU: 0, GPU: 0.6 },
  { CPU: 2, GPU: 1 },
  { CPU: 0.5, GPU: 0.5 },
  { CPU: 0.5, memory: 3 * GIB },
  { licence: 1 },
];
const TASK_SHAPES = [{}, {}, ...SHAPES];
const BUNDLES = [
  { CPU: 1 },
  { CPU: 2 },
  { CPU: 2 },
  { CPU: 3 },
  { CPU: 1, GPU: 1 },
  { CPU: 2, GPU: 1 },
  { CPU: 1, GPU: 0.5 },
];
const STRATEGIES = ["PACK", "PACK", "SPREAD", "STRICT_PACK", "STRICT_SPREAD"];

function actorClass(script, shape, result = "x + 1") {
  const name = script.fresh(script.random.pick(["Worker", "Model", "Shard", "Learner"]));
  return script.remote(name, [`class ${name}:`, "def step(self, x):", `    return ${result}`], shape);
}

function taskFunction(script, shape, result = "x * 2") {
  const name = script.fresh(script.random.pick(["score", "transform", "simulate", "load"]));
  return script.remote(name, [`def ${name}(x):`, `return ${result}`], shape);
}

/** Lines that fill the variable `list` with `count` of `item`, which may use `i`. */
function collect(script, list, item, count) {
  const { pick } = script.random;
  return pick([
    [`${list} = [${item} for i in range(${count})]`],
    [`${list} = [${item} for i in range(${count})]`],
    [`${list} = []`, `for i in range(${count}):`, `    ${list}.append(${item})`],
    [`${list} = []`, `while len(${list}) < ${count}:`, `    i = len(${list})`, `    ${list} += [${item}]`],
    [`${list} = list({f"rank-{i}": ${item} for i in range(${count})}.values())`],
    [`${list} = list(map(lambda i: ${item}, range(${count})))`],
  ]);
}

function awaitAll(script, list) {
  const { ray, random } = script;
  return random.pick([
    () => [`print(${ray}.get([each.step.remote(1) for each in ${list}]))`],
    () => [`print(sum(${ray}.get([each.step.remote(rank) for rank, each in enumerate(${list})])))`],
    () => [`for member in ${list}:`, `    print(${ray}.get(member.step.remote(1)))`],
    () => drain(script, `[each.step.remote(1) for each in ${list}]`),
    () => [`print(list(${script.use("ray.util", "ActorPool")}(${list}).map(lambda a, v: a.step.remote(v), range(6))))`],
  ])();
}

function drain({ ray }, references) {
  return [
    `pending = ${references}`,
    "while pending:",
    `    done, pending = ${ray}.wait(pending)`,
    `    print(${ray}.get(done))`,
  ];
}

/** Actors that stay, and leave some room. */
function residents(script, room) {
  const { ray, random } = script;
  const shape = room.one(SHAPES, false, withCpu);
  const [actor, handle] = [actorClass(script, shape), script.variable("server")];
  if (random.chance(0.2)) {
    script.init = 'namespace="shared"';
    script.write(`${ray}.get(${actor('name="registry"', 'lifetime="detached"')}.remote().step.remote(0))`);
  } else {
    script.write(`${handle} = ${actor()}.remote()`, `${ray}.get(${handle}.step.remote(0))`);
  }
  room.take(withCpu(shape));
}

/** An actor that is let go before the next step, or only seems to be. */
function earlierPhase(script, room) {
  const { ray, random } = script;
  const actor = actorClass(script, room.one(SHAPES, false, withCpu));
  const list = script.variable("warm");
  const start = (name) => [`${name} = [${actor()}.remote()]`, ...awaitAll(script, name)];
  random.pick([
    () => script.write(...start(list), `del ${list}`),
    () => script.write(...start(list), `${list}.clear()`),
    () => script.write(...start(list), `${list} = None`),
    () => script.write(...start(list), `for old in ${list}:`, `    ${ray}.kill(old)`),
    () => script.write(...start(list), `best = ${list}[0]`, `del ${list}`),
    () => {
      const returned = random.pick(["len(team)", "len(team)", "team"]);
      script.define("def warm_up():", ...indent([...start("team"), `return ${returned}`]));
      script.write(random.pick(["warm_up()", `${list} = warm_up()`]));
    },
  ])();
}

function actors(script, room, over) {
  const { shape, count } = room.edge(SHAPES, over, withCpu);
  const [actor, list] = [actorClass(script, shape), script.variable("workers")];
  const size = script.setting("num_workers", count);
  if (script.random.chance(0.25)) {
    script.define(
      "def start_workers(count=1):",
      ...indent([...collect(script, "made", `${actor()}.remote()`, "count"), "return made"]),
    );
    script.write(`${list} = start_workers(count=${size})`);
  } else {
    script.write(...collect(script, list, `${actor()}.remote()`, size));
  }
  script.write(...awaitAll(script, list));
}

/** One actor a round, which the next round's may have to wait for. */
function rounds(script, room, over) {
  const { ray, random } = script;
  const { shape, count } = room.edge(SHAPES.slice(2), true, withCpu);
  const actor = actorClass(script, shape);
  const kept = ["history.append(model)"];
  const ending = over ? kept : random.pick([[], ["del model"], [...kept, `${ray}.kill(model)`], ["history = [model]"]]);
  const round = [`model = ${actor()}.remote()`, `print(${ray}.get(model.step.remote(epoch)))`, ...ending];
  script.write(
    "history = []",
    `for epoch in range(${script.setting("epochs", Math.max(count, 2))}):`,
    ...indent(round),
  );
}

function tasks(script, room, over) {
  const { ray, random } = script;
  const task = taskFunction(script, room.one(TASK_SHAPES, over, withCpu));
  const count = script.setting("num_tasks", random.int(1, 5));
  random.pick([
    () => script.write(...collect(script, "results", `${task()}.remote(i)`, count), `print(${ray}.get(results))`),
    () => script.write(...drain(script, `[${task()}.remote(i) for i in range(${count})]`)),
    () =>
      script.write(
        "value = 1",
        `for _ in range(${count}):`,
        `    value = ${task()}.remote(value)`,
        `print(${ray}.get(value))`,
      ),
  ])();
}

/** A task or an actor that starts a task or an actor. */
function nested(script, room, over) {
  const { ray, random } = script;
  const [isActor, startsActor] = [random.chance(0.45), random.chance(0.3)];
  const outer = room.one(SHAPES, false, withCpu);
  room.take(isActor ? withCpu(outer) : { ...outer, CPU: 0 });
  const inner = room.one(startsActor ? SHAPES : TASK_SHAPES, over, withCpu);
  const call = startsActor
    ? `${actorClass(script, inner)()}.remote().step.remote(x)`
    : `${taskFunction(script, inner)()}.remote(x)`;
  const waits = startsActor || random.chance(0.85);
  const parent = (isActor ? actorClass : taskFunction)(script, outer, waits ? `${ray}.get(${call})` : call);
  if (isActor) script.write(`manager = ${parent()}.remote()`);
  const result = `${ray}.get(${isActor ? "manager.step" : parent()}.remote(1))`;
  script.write(`print(${waits ? result : `${ray}.get(${result})`})`);
}

function reserve(script, bundle, count, strategy) {
  const { ray, random } = script;
  const group = script.variable("pg");
  const size = script.setting("num_bundles", count);
  const bundles = random.pick([`[${literal(bundle)}] * ${size}`, `[${literal(bundle)} for _ in range(${size})]`]);
  const named = strategy === "PACK" && random.chance(0.5) ? "" : `, strategy="${strategy}"`;
  script.write(
    `${group} = ${script.use("ray.util", "placement_group")}(${bundles}${named})`,
    `${ray}.get(${group}.ready())`,
  );
  return { group, size };
}

function inGroup(script, group, ...more) {
  const strategy = script.use("ray.util.scheduling_strategies", "PlacementGroupSchedulingStrategy");
  return `scheduling_strategy=${strategy}(${[`placement_group=${group}`, ...more].join(", ")})`;
}

/** A group at the edge of the room, with a task in its last bundle. */
function group(script, room, over) {
  const { ray, random } = script;
  const { shape, count } = room.edge(BUNDLES, over);
  const { group, size } = reserve(script, shape, count, random.pick(STRATEGIES));
  const task = taskFunction(script, shape);
  script.write(
    `print(${ray}.get(${task(inGroup(script, group, `placement_group_bundle_index=${size} - 1`))}.remote(1)))`,
  );
}

/** A group that fits, and actors at the edge of its bundles. */
function members(script, room, over) {
  const { random } = script;
  const bundle = room.one(BUNDLES, false);
  const bundles = Math.min(Math.max(room.count(bundle), 1), random.int(1, 2));
  const { group, size } = reserve(script, bundle, bundles, random.pick(["PACK", "SPREAD"]));
  const share = bundles === 1 ? random.int(1, 2) : 1;
  const shape = Object.fromEntries(
    Object.entries(bundle).map(([name, amount]) => [name, name === "CPU" && amount > 2 ? 2 : amount / share]),
  );
  const index = random.chance(0.5) ? [`placement_group_bundle_index=i % ${size}`] : [];
  const item = `${actorClass(script, shape)(inGroup(script, group, ...index))}.remote()`;
  const list = script.variable("members");
  script.write(
    ...collect(script, list, item, script.setting("num_members", bundles * share + Number(over))),
    ...awaitAll(script, list),
  );
}

/** A task in a group, whose child is captured by the group or runs outside it. */
function captured(script, room, over) {
  const { ray, random } = script;
  const bundle = room.one(BUNDLES, false);
  const { group } = reserve(script, bundle, 1, "PACK");
  room.take(bundle);
  const captures = random.chance(0.5);
  const child = taskFunction(script, captures ? random.pick([{}, bundle]) : room.one(TASK_SHAPES, over, withCpu));
  const parent = (over ? actorClass : taskFunction)(script, bundle, `${ray}.get(${child()}.remote(x))`);
  const placed = parent(inGroup(script, group, ...(captures ? ["placement_group_capture_child_tasks=True"] : [])));
  script.write(
    ...(over ? [`owner = ${placed}.remote()`] : []),
    `print(${ray}.get(${over ? "owner.step" : placed}.remote(1)))`,
  );
}

/** A group that keeps its bundles from the next step, unless it is removed. */
function reservation(script, room) {
  const bundle = room.one(BUNDLES, false);
  const { group } = reserve(script, bundle, 1, "PACK");
  const ending = script.random.pick(["keep", "drop", "remove"]);
  if (ending === "drop") script.write(`del ${group}`);
  if (ending === "remove") script.write(`${script.use("ray.util", "remove_placement_group")}(${group})`);
  else room.take(bundle);
}

const NOTHING = () => {};
const after = (openings, steps) => (script, room, over) => {
  script.random.pick(openings)(script, room);
  script.random.pick(steps)(script, room, over);
};

export const CORE = {
  actors: after([NOTHING, NOTHING, residents, earlierPhase, earlierPhase, reservation], [actors, actors, rounds]),
  tasks: after([residents, residents, earlierPhase, reservation], [tasks]),
  nested: after([NOTHING, NOTHING, NOTHING, reservation], [nested]),
  groups: after([NOTHING, NOTHING, NOTHING, residents, reservation], [group, group, members, members, captured]),
};
