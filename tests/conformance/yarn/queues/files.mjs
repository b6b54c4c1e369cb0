// Scheduler files as people write them, with the corners of Hadoop's XML reader.
const property = (name, value, more = "") => `<property><name>${name}</name><value>${value}</value>${more}</property>`;

const SPELLINGS = [
  (name, value) => `<property name="${name}" value="${value}"/>`,
  (name, value) => property(`\n  ${name} `, value),
  (name, value) => property(name, `\n  ${value}\n`),
  (name, value) => property(name, `${value}\n`),
  (name, value) => property(name, `<![CDATA[${value}]]>`),
  (name, value) => property(name, `${value.slice(0, 1)}<!-- was 5 -->${value.slice(1)}`),
  (name, value) => property(name, "7") + property(name, value),
  (name, value) => property(name, value) + property(name, ""),
  (name, value) => property(name, value) + property(name, " "),
  (name, value) => property(name, value, "<final>true</final>") + property(name, "7"),
  (name, value) => property(name, value, "<final>TRUE</final>") + property(name, "7"),
  (name, value) => property(name, "", "<final>true</final>") + property(name, value),
  (name, value) => property(name, `\${${name}.own}`) + property(`${name}.own`, value),
  (name) => property(name, `\${${name}}`),
  (name) => property(name, `\${unset}`),
  (name) => property(name, `\${ping}`) + property("ping", `\${pong}`) + property("pong", `\${ping}`),
  (name, value) => `<group>${property(name, value)}</group>`,
  (name, value) =>
    `<property><value>${value}</value><name>${name}</name><description>a &amp; b</description></property>`,
  (name, value) => `<property><name>first</name><value>1</value><name>${name}</name><value>${value}</value></property>`,
  (name, value) => `<property><name>${name}</name><Value>${value}</Value></property>`,
  (name, value) => `<!-- ${property(name, value)} -->`,
];
const STARTS = [
  "",
  '<?xml version="1.0"?>\n',
  '\ufeff<?xml version="1.0" encoding="UTF-8"?>\r\n',
  "<!DOCTYPE configuration>\n",
];

/** `keys` as XML, with one or two of them spelt in an unusual way. */
export function handWritten(random, keys) {
  const entries = Object.entries(keys);
  const odd = [random.pick(entries), random.pick(entries)].slice(random.int(0, 1));
  const lines = entries.map((entry) => (odd.includes(entry) ? random.pick(SPELLINGS) : property)(...entry));
  return `${random.pick(STARTS)}<configuration>\n${lines.join("\n")}\n</configuration>\n`;
}
