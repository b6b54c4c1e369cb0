// Carries out our suggestions, so that the real system can say whether they keep their promise.
import { check, edit, suggest } from "willitfit";

/** The case after each suggestion for it, with the number of containers that the suggestion's title promises. */
export function suggestedCases({ id, kind, input, context }) {
  return suggest(kind, input, context).map(({ title, source, edits }, index) => {
    const changed =
      source === "input"
        ? { input: edit(input, edits), context }
        : { input, context: { ...context, [source]: edit(context[source], edits) } };
    const promised = Number(/ gets (?:all )?(\d+)/.exec(title)?.[1] ?? check(kind, input, context).outcome.asked);
    return { id: `${id}-suggestion-${index}`, kind, ...changed, title, promised };
  });
}
