// `npm run build`. Starting and installing skip the budgets, so that another compiler's extra kilobyte stops no user.
import { description, dev, firstView, wasmFile } from "./assemble.mjs";
import { enforceBudget } from "./budget.mjs";
import { writeRuleReference } from "./rule-reference.mjs";

if (!dev) {
  writeRuleReference(description.rules);
  enforceBudget("The wasm", [wasmFile], 250);
  enforceBudget("The page's first view", firstView, 320);
}
