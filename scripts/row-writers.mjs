// Generates a tape writer for each kind whose fields are all numbers, or records of numbers. Engines read `row.memory`
// far quicker than `row[name]`, and code made at run time would break a strict Content-Security-Policy.
// The writers judge nothing: whatever they do not expect, they leave to the general writer.

/** Each field's name, with its own fields if it is a record. */
function fieldsOf(schema, definitions) {
  const reference = JSON.stringify(schema.allOf ?? schema.anyOf ?? schema.$ref ?? "").match(/definitions\/(\w+)/);
  const { properties = {} } = reference ? definitions[reference[1]] : schema;
  return Object.entries(properties).map(([name, field]) => ({ name, fields: fieldsOf(field, definitions) }));
}

const flattened = (fields) => fields.flatMap((field) => [field, ...flattened(field.fields)]);

/** Code that writes `value${depth}`. Only enumerable keys count, as in the general writer. */
function writeRecord(fields, keys, depth, key, link) {
  const [value, seen, size, self] = ["value", "seen", "size", "self"].map((name) => name + depth);
  const writeField = ({ name, fields }, place) => {
    const [child, id] = [`value${depth + 1}`, keys.indexOf(name) + 1];
    const write =
      fields.length > 0
        ? writeRecord(fields, keys, depth + 1, id, `inside(${self})`)
        : `if (typeof ${child} !== "number") return;
           at = putNumber(words, numbers, at, ${child}, ${id}, inside(${self}));`;
    return `if (${seen} & ${1 << place}) { const ${child} = ${value}.${name}; ${write} }`;
  };
  return `if (!isMap(${value})) return;
    let ${seen} = 0, ${size} = 0;
    for (const name in ${value}) {
      ${fields.map(({ name }, place) => `if (name === "${name}") ${seen} |= ${1 << place}; else `).join("")}return;
      ${size} = (${size} + 1) | 0;
    }
    if (${size} === 0) return;
    const ${self} = at;
    at = (at + 4) | 0;
    ${fields.map(writeField).join("\n")}
    putCell(words, ${self}, at >> 2, ${size}, ${key}, ${link} | Tag.Map);`;
}

/** The source of a module, given the input schema of each kind that has an order. */
export function rowWriters(schemas) {
  const writers = schemas.flatMap((schema) => {
    const fields = fieldsOf(schema, schema.definitions);
    if (fields.length === 0) return [];
    const keys = [...new Set(flattened(fields).map(({ name }) => name))];
    return `"${schema.title}": {
      keys: ${JSON.stringify(keys)},
      write(rows, size, words, numbers, place) {
        const last = words.length - ${4 * (1 + flattened(fields).length)};
        let [index, at] = [place.index, place.at];
        for (; index < size && at <= last; index++) {
          const value0 = rows[index];
          ${writeRecord(fields, keys, 0, "index", "inside(0)")}
          place.at = at;
          place.index = index + 1;
        }
      },
    }`;
  });
  return `import { inside, isMap, putCell, putNumber, type RowWriter } from "../tape/cells.js";
import { Tag } from "./tape.js";

export const ROW_WRITERS: Partial<Record<string, RowWriter>> = { ${writers.join(",\n")} };\n`;
}
