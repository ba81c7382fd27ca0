import { browserSuite } from "../support/browser.js";

async function detailsOf(noracu, pattern) {
  const { text } = await noracu.ok("browser_logs", { kind: "network", pattern });
  return { request: Number(text.match(/^#\d+/gm).at(-1).slice(1)) };
}
const show = async (noracu, pattern) => noracu.ok("browser_logs", await detailsOf(noracu, pattern));
const sending = (script) => `<button onclick='${script}.finally(() => this.after("Sent"))'>Send</button>`;

browserSuite("a request's headers and bodies", {
  async "a failed request shows why, and no credential"({ noracu, site, open }) {
    site.route(
      "/orders",
      () =>
        Response.json({ error: "quantity must be positive", refresh_token: "r-4417" }, {
          status: 422,
          headers: { "set-cookie": "sid=c-9921", "x-request-id": "req-7" },
        }),
    );
    await open(
      `<script>document.cookie = "login=c-1187"</script>${
        sending(
          `fetch("/orders", { method: "POST", headers: { authorization: "Key a-5530", "x-api-key": "k-2208" },
        body: JSON.stringify({ quantity: -2, user: { password: "p-7714" } }) })`,
        )
      }`,
    );
    await noracu.ok("browser_click", { text: "Send" });
    // The bodies outlast their page.
    await open("Elsewhere");
    (await show(noracu, "^POST .*orders 422"))
      .has('"quantity":-2', "quantity must be positive", "x-request-id: req-7", "authorization: [redacted]")
      .has(/^ {2}cookie: \[redacted\]/m, "set-cookie: [redacted]")
      .lacks("r-4417", "c-9921", "c-1187", "a-5530", "k-2208", "p-7714");
    await noracu.fails("invalid_arguments", "browser_logs", { request: 99_999 });
  },

  async "a form's post is kept apart from the page that it is sent on to"({ noracu, site, open }) {
    const next = site.page("Welcome back");
    site.route("/sign-in", () => Response.redirect(next, 303));
    await open(`<form method="post" action="/sign-in"><input name="who" value="ann">
      <input name="mot" type="password"><button>Go</button></form>`);
    await noracu.ok("browser_fill", { selector: "[name=mot]", value: "Tr0ub 4&dor", submit: true });
    (await show(noracu, "sign-in 303")).has("who=ann&mot=[redacted]", `location: ${next}`).lacks(
      "Welcome back",
    );
  },

  async "large and binary bodies are bounded"({ noracu, site, open }) {
    site.route("/picture", () => new Response(new Uint8Array(900)));
    site.route("/dump", () => new Response("x".repeat(3_000_000)));
    await open(sending(`fetch("/dump", { method: "POST", body: "word ".repeat(60000) })
      .then((answer) => answer.text()).then(() => fetch("/picture")).then((answer) => answer.blob())`));
    await noracu.ok("browser_click", { text: "Send" });
    await noracu.ok("browser_wait", { text: "Sent" });
    (await show(noracu, "picture")).has("900 bytes, not text");
    let reply = (await show(noracu, "dump")).has("word word", "the first 20000 of 300000");
    reply = await noracu.ok("browser_read", { cursor: reply.cursor, max_chars: 40_000 });
    reply.has("response body: (3000000 bytes; at most").lacks("xxxx", "more: cursor");
  },

  async "a device and a colour scheme are emulated in every frame, and reset"({ noracu, site, open }) {
    const script =
      `<p id="out"></p><script>(window.tell = () => out.textContent = [location.hostname, innerWidth,
      /iPhone/.test(navigator.userAgent), matchMedia("(prefers-color-scheme: dark)").matches].join())();
      setInterval(tell, 20)</script>`;
    await open(`<meta name="viewport" content="width=device-width">${script}
      <iframe src="${site.page(script, "b.test")}"></iframe><button onclick="this.after('Hit')">Go</button>`);
    await noracu.ok("browser_tabs", { action: "emulate", device: "iphone 15" });
    await noracu.ok("browser_tabs", { action: "emulate", color_scheme: "dark" });
    await noracu.ok("browser_wait", { text: "127.0.0.1,393,true,true" });
    await noracu.ok("browser_wait", { text: "b.test,300,true,true" });
    (await noracu.ok("browser_click", { text: "Go" })).has("Hit");
    (await noracu.fails("invalid_arguments", "browser_tabs", { action: "emulate", device: "Pixel 0" })).has(
      "Pixel 7",
    );

    // A page that is not made for phones is shown scaled down.
    await open(`<button style="margin:900px 0 0 800px" onclick="this.after('Hit')">Go</button>${script}`);
    (await noracu.ok("browser_click", { text: "Go" })).has("Hit");
    await noracu.ok("browser_tabs", { action: "emulate" });
    await noracu.ok("browser_wait", { text: "127.0.0.1,1280,false,false" });
  },
});
