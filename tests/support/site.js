import { extname } from "node:path";
import { within } from "../../lib/core/deadline.ts";

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

/** Lets a test change and inspect the page behind noracu's back, as a server push or a person would. */
const remoteScript = (page) =>
  `<script>{
  const socket = new WebSocket(location.origin.replace("http", "ws") + "/remote?${page}");
  socket.onmessage = async ({ data }) => socket.send(JSON.stringify({ value: await (0, eval)(data) }));
  window.clicks = [];
}</script>`;

export function html(body, init = {}) {
  return new Response(`<!doctype html><meta charset="utf-8">${body}`, {
    ...init,
    headers: { "content-type": "text/html", ...init.headers },
  });
}

/** A web server on loopback. `/slow?ms=800` answers late. */
export function startSite() {
  const routes = new Map();
  const folders = new Map();
  const requests = [];
  const sockets = new Set();
  let remote = Promise.withResolvers();
  let remotePages = 0;
  const stopping = new AbortController();

  async function handle(request) {
    const url = new URL(request.url);
    requests.push(url.host.split(":")[0] + url.pathname);
    if (request.headers.get("upgrade") === "websocket") {
      const { socket, response } = Deno.upgradeWebSocket(request);
      sockets.add(socket);
      // An earlier page's socket may open late.
      socket.onopen = () => url.pathname + url.search === `/remote?${remotePages}` && remote.resolve(socket);
      if (url.pathname === "/echo") socket.onmessage = ({ data }) => socket.send(data);
      return response;
    }
    if (url.pathname === "/slow") {
      await new Promise((resolve) => {
        const timer = setTimeout(resolve, Number(url.searchParams.get("ms")));
        stopping.signal.addEventListener("abort", () => resolve(clearTimeout(timer)));
      });
      const text = url.searchParams.get("text") ?? "late answer";
      return new Response(text, { headers: { "content-type": url.searchParams.get("type") ?? "text/html" } });
    }
    const route = routes.get(url.pathname);
    if (route) return typeof route === "string" ? html(route) : route(request, url);
    const [prefix, folder] = folders.entries().find(([prefix]) => url.pathname.startsWith(prefix)) ?? [];
    const file = folder &&
      await Deno.readFile(folder + url.pathname.slice(prefix.length)).catch(() => undefined);
    if (!file) return html("<title>Missing</title>No such page", { status: 404 });
    return new Response(file, { headers: { "content-type": TYPES[extname(url.pathname)] ?? "text/plain" } });
  }

  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, signal: stopping.signal, onListen() {} },
    handle,
  );
  const { port } = server.addr;
  const url = (path, host = "127.0.0.1") => `http://${host}:${port}${path}`;
  return {
    port,
    url,
    /** Each as host and path. */
    requests,
    /** Serves HTML or a handler, and returns its URL. */
    route(path, content, host) {
      routes.set(path, content);
      return url(path, host);
    },
    /** Serves HTML at a new path. */
    page(body, host) {
      return this.route(`/page-${routes.size}`, body, host);
    },
    /** The same, for a page that `run` can reach. */
    remotePage(body, host) {
      remote = Promise.withResolvers();
      return this.page(remoteScript(++remotePages) + body, host);
    },
    folder(prefix, folder) {
      folders.set(prefix, folder);
    },
    /** Evaluates a script in the latest remote page. */
    run(js) {
      const answer = remote.promise.then((socket) =>
        new Promise((resolve) => {
          socket.onmessage = ({ data }) => resolve(JSON.parse(data).value);
          socket.send(js);
        })
      );
      return within(answer, 60_000, () => Promise.reject(new Error(`the page did not answer: ${js}`)));
    },
    async [Symbol.asyncDispose]() {
      for (const socket of sockets) socket.close();
      stopping.abort();
      await server.finished;
    },
  };
}
