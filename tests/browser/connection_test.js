import assert from "node:assert/strict";
import { browserSuite } from "../support/browser.js";
import { ROOT } from "../support/client.js";

browserSuite("the DevTools connection", {
  async "a stack trace names no file of noracu's"({ site, open }) {
    await open("<script>setTimeout(() => window.trace = new Error().stack)</script>");
    const trace = await site.run("new Promise((resolve) => setTimeout(() => resolve(trace), 20))");
    assert(trace.split("\n").length > 2 && !trace.includes(ROOT) && !trace.includes("probe"), trace);
  },

  async "workers and frames of other sites are logged, each request to its end"({ noracu, site, open }) {
    const worker = site.route(
      "/worker.js",
      () =>
        new Response(
          `console.warn("from", { a: 1 }, [2, 3]); fetch("/by-worker").then(() => postMessage(1))`,
          {
            headers: { "content-type": "text/javascript" },
          },
        ),
    );
    const frame = site.page(
      `<script>fetch("/by-frame").then(() => parent.postMessage(1, "*"))</script>`,
      "b.test",
    );
    await open(`<p id="out"></p><iframe src="${frame}"></iframe>
      <script>onmessage = new Worker("${worker}").onmessage = () => out.append("done ")</script>`);
    await noracu.ok("browser_wait", { text: "done done" });
    (await noracu.ok("browser_logs")).has("warning: from {a: 1} [2, 3]");
    (await noracu.ok("browser_logs", { kind: "network" }))
      .has(/by-worker 404/, /by-frame 404/, /worker\.js 200 \d+ms/, new RegExp(`${frame} 200 \\d+ms`));
  },

  async "a drag works after a navigation that came to nothing"({ noracu, site, open }) {
    site.route("/nothing", () => new Response(null, { status: 204 }));
    const view = await open(`<a href="/nothing">Stay</a><p><button draggable="true">Card</button><p>
      <button ondragover="event.preventDefault()" ondrop="this.after('Dropped')">Lane</button>`);
    await noracu.ok("browser_click", { text: "Stay" });
    const ends = { from_index: view.index('button "Card"'), to_index: view.index('button "Lane"') };
    (await noracu.ok("browser_drag", ends)).has("Dropped");
  },
});
