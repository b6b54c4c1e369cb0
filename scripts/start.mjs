// `npm start`: builds the page and serves it.
import { join } from "node:path";
import { root } from "./tools.mjs";

await import("./assemble.mjs");
const { serve } = await import("./serve.mjs");
const port = Number(process.env.PORT || 8080);
try {
  const { url } = await serve(join(root, "www", "dist"), { port });
  console.log(`willitfit is at ${url}`);
} catch (error) {
  console.error(`Cannot serve on port ${process.env.PORT || port}: ${error.message}. Set PORT to a free one.`);
  process.exit(1);
}
