// The examples in the docs: each `js` block, and what its `// =>` comments say that it prints.
import { readFileSync } from "node:fs";

export function examplesIn(file) {
  const markdown = readFileSync(new URL(`../${file}`, import.meta.url), "utf8");
  return [...markdown.matchAll(/^```js\n([\s\S]*?)^```/gm)].map(([, code]) => ({
    code,
    printed: [...code.matchAll(/\/\/ => (.*)/g)].map(([, line]) => line),
  }));
}
