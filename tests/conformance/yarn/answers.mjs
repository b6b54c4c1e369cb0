// Keeps the real system's answers, so that a change of ours can be compared with them without running it again.
// Delete the file after a change to the harness.
import { appendFileSync, existsSync, readFileSync } from "node:fs";

const FILE = new URL("../../../.cache/yarn-answers.jsonl", import.meta.url);

/** `hadoop.expect`, for only the cases that it has not answered before. */
export function remembering(hadoop) {
  const lines = existsSync(FILE) ? readFileSync(FILE, "utf8").split("\n").filter(Boolean) : [];
  const answers = new Map(lines.map((line) => JSON.parse(line)));
  return async (testCase) => {
    const question = JSON.stringify([testCase.kind, testCase.input, testCase.context]);
    if (!answers.has(question)) {
      answers.set(question, await hadoop.expect(testCase));
      appendFileSync(FILE, `${JSON.stringify([question, answers.get(question)])}\n`);
    }
    return answers.get(question);
  };
}
