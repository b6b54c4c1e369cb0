// Writes a Python program in one of the many styles that people use.

export const indent = (lines) => lines.map((line) => line && `    ${line}`);

/** A number, a string, or a dict or list of them, as Python spells it. */
export const literal = (value) => JSON.stringify(value).replaceAll(/[,:]/g, "$& ");

/** Resources as the options of a task or an actor. */
export function optionsOf({ CPU, GPU, memory, ...custom }) {
  const all = { num_cpus: CPU, num_gpus: GPU, memory, resources: Object.keys(custom).length ? custom : undefined };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

export const keywords = (options) => Object.entries(options).map(([name, value]) => `${name}=${literal(value)}`);

const flag = (name) => `--${name.replaceAll("_", "-")}`;
const typeOf = (value) => (Number.isInteger(value) ? "int" : "float");

/** Where a program keeps its numbers: how it reads one, and the lines that it needs at its top and before its work. */
const SETTINGS = {
  inline: { read: (_, value) => `${value}` },
  constants: {
    read: (name) => name.toUpperCase(),
    top: (all) => all.map(([name, value]) => `${name.toUpperCase()} = ${value}`),
  },
  dict: {
    read: (name) => `CONFIG["${name}"]`,
    top: (all) => [`CONFIG = ${literal(Object.fromEntries(all))}`],
  },
  dataclass: {
    imports: "from dataclasses import dataclass",
    read: (name) => `config.${name}`,
    top: (all) => [
      "@dataclass",
      "class Config:",
      ...indent(all.map(([name, value]) => `${name}: ${typeOf(value)} = ${value}`)),
    ],
    load: () => ["config = Config()"],
  },
  argparse: {
    imports: "import argparse",
    read: (name) => `args.${name}`,
    give: (script, name, value) => script.args.push(flag(name), `${value}`),
    load: (all) => [
      "parser = argparse.ArgumentParser()",
      ...all.map(([name, value]) => `parser.add_argument("${flag(name)}", type=${typeOf(value)}, default=${value})`),
      "args = parser.parse_args()",
    ],
  },
  environment: {
    imports: "import os",
    read: (name) => name,
    give: (script, name, value) => Object.assign(script.env, { [name.toUpperCase()]: `${value}` }),
    load: (all) =>
      all.map(([name, value]) => `${name} = ${typeOf(value)}(os.environ.get("${name.toUpperCase()}", "${value}"))`),
  },
};

const guarded = (call) => ['if __name__ == "__main__":', ...indent([call])];

/** Where a program keeps its work. */
const LAYOUTS = {
  flat: (body) => [body],
  guard: (body) => [['if __name__ == "__main__":', ...indent(body)]],
  main: (body) => [["def main():", ...indent(body)], guarded("main()")],
  class: (body) => [["class Job:", ...indent(["def run(self):", ...indent(body)])], guarded("Job().run()")],
};

export class Script {
  args = [];
  env = {};
  /** The arguments of `ray.init`. */
  init = "";
  #imports = new Set();
  #defaults = [];
  #definitions = [];
  #body = [];
  #names = new Map();
  #spellings = new Map();

  constructor(random) {
    this.random = random;
    this.settings = SETTINGS[random.pick(Object.keys(SETTINGS))];
    this.layout = random.pick(Object.keys(LAYOUTS));
    this.ray = random.chance(0.15) ? "r" : "ray";
    this.#imports.add(this.ray === "ray" ? "import ray" : "import ray as r");
  }

  /** A name that the program does not use yet. */
  fresh(stem) {
    const uses = (this.#names.get(stem) ?? 0) + 1;
    this.#names.set(stem, uses);
    return uses === 1 ? stem : `${stem}${uses}`;
  }

  /** A fresh variable, which a class keeps on `self`. */
  variable(stem) {
    return (this.layout === "class" ? "self." : "") + this.fresh(stem);
  }

  /** Imports `name` from a module of Ray's in some way, and gives the program's spelling of it. */
  use(module, name) {
    const last = module.split(".").at(-1);
    const ways = [
      [`from ${module} import ${name}`, name],
      [`from ${module} import ${name}`, name],
      [`from ${module} import ${name} as ray_${name}`, `ray_${name}`],
      [`import ${module} as ray_${last}`, `ray_${last}.${name}`],
      [`from ${module.slice(0, -last.length - 1)} import ${last}`, `${last}.${name}`],
    ];
    const key = `${module}.${name}`;
    if (!this.#spellings.has(key)) this.#spellings.set(key, this.random.pick(ways));
    const [statement, spelling] = this.#spellings.get(key);
    this.#imports.add(statement);
    return spelling;
  }

  /** An expression for a whole number that the work reads from the program's settings. */
  setting(stem, value) {
    const name = this.fresh(stem);
    const isGiven = this.settings.give && this.random.chance(0.6);
    if (isGiven) this.settings.give(this, name, value);
    this.#defaults.push([name, isGiven ? this.random.pick([1, 8]) : value]);
    return this.settings.read(name, value);
  }

  define(...lines) {
    this.#definitions.push(lines);
  }

  write(...lines) {
    this.#body.push(...lines);
  }

  /**
   * Defines a remote function or class, and gives a function that spells it, ready for `.remote(...)`, with any more
   * options. The resources stand on the definition, at the call, or in a dict.
   */
  remote(name, [header, ...body], resources) {
    const { ray, random } = this;
    const options = optionsOf(resources);
    const asked = keywords(options);
    const place = asked.length
      ? random.pick(["decorator", "decorator", "call", "override", "dict", "wrapped"])
      : "call";
    const decorators = {
      decorator: [`@${ray}.remote(${asked.join(", ")})`],
      override: [
        `@${ray}.remote(${keywords(Object.fromEntries(Object.keys(options).map((key) => [key, key === "resources" ? {} : 4]))).join(", ")})`,
      ],
      wrapped: [],
    };
    this.define(...(decorators[place] ?? [`@${ray}.remote`]), header, ...indent(body));
    const dict = `${name.toUpperCase()}_OPTIONS`;
    if (place === "dict") this.define(`${dict} = ${literal(options)}`);
    if (place === "wrapped") this.define(`${name} = ${ray}.remote(${asked.join(", ")})(${name})`);
    const atCall = { call: asked, override: asked, dict: [`**${dict}`] }[place] ?? [];
    return (...more) => (more.length + atCall.length ? `${name}.options(${[...more, ...atCall].join(", ")})` : name);
  }

  finish() {
    const { imports, top, load } = this.#defaults.length ? this.settings : {};
    const body = [...(load?.(this.#defaults) ?? []), `${this.ray}.init(${this.init})`, ...this.#body];
    const head = [...(imports ? [imports, ""] : []), ...this.#imports];
    const blocks = [head, top?.(this.#defaults), ...this.#definitions, ...LAYOUTS[this.layout](body)];
    const text = blocks.flatMap((block) => (block ? [block.join("\n")] : [])).join("\n\n\n");
    return { text: `${text}\n`, args: this.args, env: this.env };
  }
}
