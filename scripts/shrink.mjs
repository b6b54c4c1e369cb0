// Makes the wasm small: no panic messages, wasm-opt, and similar functions side by side so that gzip finds their matches.
import { readFileSync, writeFileSync } from "node:fs";
import binaryen from "binaryen";
import { namedInOrder, similarityOrder } from "./function-order.mjs";

/** A panic traps with no message either way, so the code that words one is dead weight. */
const PANICS =
  /^core::panicking::|^std::panicking::|_fail(ed)?(::|$)|handle_(alloc_)?error|capacity_overflow|panic_|TryFromSliceError|PadAdapter/;
const SOURCE_PATH = /(?<=\0)[\w./\\:-]+\.rs(?=\0)/g;

const { BulkMemory, BulkMemoryOpt, Multivalue, MutableGlobals, NontrappingFPToInt, ReferenceTypes, SignExt } =
  binaryen.Features;
const FEATURES =
  BulkMemory | BulkMemoryOpt | Multivalue | MutableGlobals | NontrappingFPToInt | ReferenceTypes | SignExt;

function transformed(bytes, change) {
  const module = binaryen.readBinary(bytes, FEATURES);
  module.setFeatures(FEATURES | module.getFeatures());
  change(module);
  if (!module.validate()) throw new Error("Shrinking made the wasm invalid.");
  return module.emitBinary();
}

function optimise(module) {
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const func = module.getFunctionByIndex(index);
    const { name, module: importedFrom } = binaryen.getFunctionInfo(func);
    if (!importedFrom && PANICS.test(name.replace(/\[\w+\]/g, "")))
      binaryen.Function.setBody(func, module.unreachable());
  }
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(2);
  // The first kilobyte is the far end of the stack.
  binaryen.setLowMemoryUnused(true);
  binaryen.setZeroFilledMemory(true);
  // Small functions with small frames compress better than a few huge ones.
  binaryen.setOneCallerInlineMaxSize(30);
  module.optimize();
  module.optimize();
  module.runPasses(["strip-producers", "strip-target-features", "dealign"]);
}

/** Only panics refer to them, and they would tell where the wasm was built. */
function withoutSourcePaths(bytes) {
  const blanked = bytes.toString("latin1").replace(SOURCE_PATH, (path) => "\0".repeat(path.length));
  return Buffer.from(blanked, "latin1");
}

export function shrink(path) {
  const optimised = transformed(withoutSourcePaths(readFileSync(path)), optimise);
  const named = namedInOrder(optimised, similarityOrder(optimised));
  writeFileSync(
    path,
    transformed(named, (module) => module.runPasses(["reorder-functions-by-name"])),
  );
}
