import { createServer } from "node:http";
import sirv from "sirv";

/** Serves a folder on this machine only, under the path `base`. Port 0 takes any free one. */
export async function serve(directory, { port = 0, base = "/" } = {}) {
  const files = sirv(directory, { dev: true });
  const server = createServer((request, response) => {
    if (!request.url.startsWith(base)) return response.writeHead(404).end();
    request.url = request.url.slice(base.length - 1);
    files(request, response);
  });
  await new Promise((resolve, reject) => server.once("error", reject).listen(port, "127.0.0.1", resolve));
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}${base}`, close };
}
