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

/** Blanks each source path, and each record of a line in it. Only panics use them, and they tell where it was built. */
function withoutSourcePlaces(bytes) {
  const module = binaryen.readBinary(bytes, FEATURES);
  const { offset, data } = module.getDataSegmentInfo(module.getDataSegmentByIndex(0));
  const start = bytes.indexOf(Buffer.from(data));
  const constants = bytes.subarray(start, start + data.byteLength);
  for (const { 0: path, index } of constants.toString("latin1").matchAll(SOURCE_PATH)) {
    constants.fill(0, index, index + path.length);
    // A record is the path's address and length, a line and a column.
    const record = Buffer.from(new Uint32Array([offset + index, path.length]).buffer);
    for (let at = constants.indexOf(record); at >= 0; at = constants.indexOf(record, at))
      constants.fill(0, at, at + 16);
  }
  return bytes;
}

export function shrink(path) {
  const optimised = transformed(withoutSourcePlaces(readFileSync(path)), optimise);
  const named = namedInOrder(optimised, similarityOrder(optimised));
  writeFileSync(
    path,
    transformed(named, (module) => module.runPasses(["reorder-functions-by-name"])),
  );
}
