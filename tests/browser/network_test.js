// Every server here is the test's own, on loopback. Which of them is "public" is injected.
import assert from "node:assert/strict";
import { connectBrowser } from "../support/browser.js";
import { rigged } from "../support/client.js";
import { html, startSite } from "../support/site.js";

const redirect = (location) => () => new Response(null, { status: 302, headers: { location } });

function connectWith(surroundings, env = {}) {
  const publicPorts = Object.keys(surroundings.zones ?? {}).filter((port) =>
    surroundings.zones[port] === "public"
  );
  const overrides = publicPorts.map((port) => `127.0.0.1:${port}=public`);
  return connectBrowser({
    ...rigged("tests/rigs/browser/main.js", JSON.stringify(surroundings)),
    env: { TEST_CHROMIUM_SWITCHES: `--ip-address-space-overrides=${overrides}`, ...env },
  });
}

/** A page that tries every kind of load on `origin`, and says "Tried" when all have ended. */
function reachingFor(origin, bounce) {
  return `<iframe src="${origin}/frame"></iframe><img src="${origin}/image"><p id="out"></p><script>
    const ended = (target, ...names) => new Promise((done) => names.forEach((name) => target.addEventListener(name, done)));
    const worker = new Worker(URL.createObjectURL(new Blob(['fetch("${origin}/worker", { mode: "no-cors" }).catch(() => {}).then(() => postMessage(0))'])));
    Promise.allSettled([
      fetch("${origin}/fetch", { mode: "no-cors" }),
      fetch("${origin}/anonymous", { mode: "no-cors", referrerPolicy: "no-referrer" }),
      fetch("${bounce}", { mode: "no-cors" }),
      ended(new WebSocket("${origin.replace("http", "ws")}/socket"), "open", "error"),
      ended(worker, "message"),
      ended(window, "load"),
    ]).then(() => out.textContent = "Tried")</script>`;
}

const EVERY_LOAD = ["/anonymous", "/bounced", "/fetch", "/frame", "/image", "/socket", "/worker"];

async function loadsThatArrive(noracu, from, to, { fromHost, toHost } = {}) {
  const origin = to.url("", toHost);
  to.requests.length = 0;
  const bounce = from.page(redirect(`${origin}/bounced`), fromHost);
  await noracu.ok("browser_navigate", { url: from.page(reachingFor(origin, bounce), fromHost) });
  await noracu.ok("browser_wait", { text: "Tried" });
  return [...new Set(to.requests.map((request) => request.slice(request.indexOf("/"))))].filter((path) =>
    path !== "/favicon.ico"
  ).sort();
}

async function tryNavigations(noracu, from, url, fromHost) {
  const bounce = from.page(redirect(url), fromHost);
  (await noracu.fails("policy_denied", "browser_navigate", { url: bounce })).has(url);
  const controls = [
    `<a href="${url}">Go</a>`,
    `<a href="${url}" rel="noreferrer">Go</a>`,
    `<a href="${bounce}">Go</a>`,
    `<button onclick="location = '${url}'">Go</button>`,
    `<form method="post" action="${url}"><button>Go</button></form>`,
    `<button onclick="window.open('${url}')">Go</button>`,
  ];
  for (const control of controls) {
    await noracu.ok("browser_navigate", { url: from.page(`${control}<p>Still here</p>`, fromHost) });
    (await noracu.ok("browser_click", { text: "Go" })).has("policy_denied");
    (await noracu.ok("browser_snapshot")).has("Still here");
  }
}

Deno.test("a public page reaches a local address only once the agent has opened it", async () => {
  await using outside = startSite();
  await using local = startSite();
  await using otherLocal = startSite();
  await using noracu = await connectWith({ zones: { [outside.port]: "public" } });

  assert.deepEqual(await loadsThatArrive(noracu, outside, local), []);
  await tryNavigations(noracu, outside, local.url("/admin"));
  assert.deepEqual(local.requests, []);

  assert.deepEqual(
    await loadsThatArrive(noracu, otherLocal, local),
    EVERY_LOAD,
    "local development is left alone",
  );

  const callback = local.route("/callback", "<p>Signed in</p>");
  await noracu.ok("browser_navigate", {
    url: local.page(`<a href="${outside.page(redirect(callback))}">Sign in</a>`),
  });
  (await noracu.ok("browser_click", { text: "Sign in" })).has("Signed in");
  assert((await loadsThatArrive(noracu, outside, local)).includes("/fetch"));
  await using unopened = startSite();
  // Chromium's own check is now lifted for that site, and only WebSockets rest on it.
  assert.deepEqual(
    (await loadsThatArrive(noracu, outside, unopened)).filter((path) => path !== "/socket"),
    [],
  );
});

Deno.test("a forbidden address is refused for the agent too, and a document that came from one is not shown", async () => {
  await using local = startSite();
  await using forbidden = startSite();
  await using disguised = startSite();
  await using intranet = startSite();
  await using outside = startSite();
  await using noracu = await connectWith({
    zones: { [forbidden.port]: "forbidden" },
    addressZones: { [disguised.port]: "forbidden", [outside.port]: "public" },
  }, { NORACU_ALLOW_EVAL: "1" });

  await noracu.fails("policy_denied", "browser_navigate", { url: forbidden.url("/latest") });
  await tryNavigations(noracu, local, forbidden.url("/latest"));
  assert.deepEqual(forbidden.requests, []);

  const url = disguised.page(`<title>Role keys</title><p>Role keys</p>`, "innocent.test");
  (await noracu.fails("policy_denied", "browser_navigate", { url })).lacks("Role keys");
  for (const tool of ["browser_snapshot", "browser_read", "browser_screenshot"]) {
    await noracu.fails("policy_denied", tool);
  }
  (await noracu.ok("browser_tabs")).lacks("Role keys");
  (await noracu.call("browser_evaluate", { js: "document.title" })).has(/^policy_denied/).lacks("Role keys");
  (await noracu.ok("browser_navigate", { url: local.page(`<iframe src="${url}"></iframe>`) })).has(
    "not shown: policy_denied",
  ).lacks("Role keys");

  const talking = disguised.page(
    `<script>console.log("Role keys"); alert("Role keys"); throw Error("Role keys")</script>`,
    "innocent.test",
  );
  (await noracu.call("browser_navigate", { url: talking })).lacks("Role keys");
  (await noracu.call("browser_dialog", { accept: true })).lacks("Role keys");
  (await noracu.ok("browser_logs")).lacks("Role keys");
  const listed = await noracu.ok("browser_logs", { kind: "network", pattern: "innocent" });
  await noracu.fails("policy_denied", "browser_logs", { request: /^#(\d+)/m.exec(listed.text)[1] });
  const file = disguised.page(
    () => new Response("Role keys", { headers: { "content-disposition": "attachment" } }),
    "files.test",
  );
  await noracu.ok("browser_navigate", { url: local.page(`<a href="${file}">Get</a>`) });
  (await noracu.ok("browser_click", { text: "Get" })).has("download failed");

  const wiki = intranet.page("<p>Staff wiki</p>", "wiki.test");
  await noracu.ok("browser_navigate", { url: outside.page(`<a href="${wiki}">Go</a>`, "outside.test") });
  (await noracu.fails("policy_denied", "browser_click", { text: "Go" })).lacks("Staff wiki");
  (await noracu.ok("browser_navigate", { url: wiki })).has("Staff wiki");
});

const LISTS = {
  "a deny list": { NORACU_DENY_HOSTS: "Bad.Shop.test" },
  "an allow list": { NORACU_ALLOW_HOSTS: "*.good.test, shop.test" },
  "a denial under an allowed wildcard": { NORACU_ALLOW_HOSTS: "*.test", NORACU_DENY_HOSTS: "bad.shop.test" },
};

for (const [name, env] of Object.entries(LISTS)) {
  Deno.test(`${name} holds for every kind of load`, async () => {
    await using shop = startSite();
    await using other = startSite();
    await using noracu = await connectBrowser({ env });
    const fromHost = "shop.test";
    assert.deepEqual(
      await loadsThatArrive(noracu, shop, other, { fromHost, toHost: "cdn.good.test" }),
      EVERY_LOAD,
    );
    assert.deepEqual(await loadsThatArrive(noracu, shop, other, { fromHost, toHost: "bad.shop.test" }), []);
    for (const host of ["bad.shop.test", "BAD.shop.test."]) {
      await noracu.fails("policy_denied", "browser_navigate", { url: other.url("/", host) });
    }
    await tryNavigations(noracu, shop, other.url("/", "bad.shop.test"), fromHost);
    assert.deepEqual(other.requests, []);
  });
}

Deno.test("an allow list admits its hosts to the resolver", async () => {
  await using site = startSite();
  await using noracu = await connectBrowser({ env: { NORACU_ALLOW_HOSTS: "127.0.0.1,*.app.localhost" } });
  for (const host of ["127.0.0.1", "my.app.localhost"]) {
    await noracu.ok("browser_navigate", { url: site.page("<p>In</p>", host) });
  }
  await noracu.fails("policy_denied", "browser_navigate", { url: site.url("/", "app.localhost") });
});

Deno.test("only web pages load, however a tab is sent elsewhere", async () => {
  await using site = startSite();
  await using noracu = await connectBrowser();
  const file = `${noracu.home}/private.html`;
  await Deno.writeTextFile(file, "<p>On disk</p>");
  const refused = [
    `file://${file}`,
    ` FILE://${file}`,
    "java\nscript:1",
    "data:text/html,x",
    "chrome://version",
    "about:version",
    `view-source:${site.url("/")}`,
    "blob:null/1",
  ];
  for (const url of refused) {
    await noracu.fails("policy_denied", "browser_navigate", { url });
    await noracu.fails("policy_denied", "browser_tabs", { action: "new", url });
  }
  (await noracu.call("browser_navigate", { url: site.page(redirect(`file://${file}`)) })).lacks("On disk");
  await noracu.ok("browser_navigate", {
    url: site.page(
      `<a href="file://${file}">Disk</a><a id="made">Blob</a><script>made.href = URL.createObjectURL(new Blob(["Made here"], { type: "text/html" }))</script>`,
    ),
  });
  (await noracu.ok("browser_click", { text: "Disk" })).lacks("On disk");
  (await noracu.ok("browser_click", { text: "Blob" })).has("Made here");
  const originless = html(
    `<button onclick="location = window.URL.createObjectURL(new Blob(['From nowhere'], { type: 'text/html' }))">Go</button>`,
    { headers: { "content-security-policy": "sandbox allow-scripts" } },
  );
  await noracu.ok("browser_navigate", { url: site.page(() => originless) });
  (await noracu.fails("policy_denied", "browser_click", { text: "Go" })).lacks("From nowhere");
  await noracu.ok("browser_navigate", { url: "about:blank" });

  await using allowed = await connectBrowser({ env: { NORACU_ALLOW_FILE_URL: "yes" } });
  (await allowed.ok("browser_navigate", { url: `file://${file}` })).has("On disk");
});

Deno.test("pages get no camera, microphone, location or clipboard, and the browser calls nobody", async () => {
  await using site = startSite();
  const log = await Deno.makeTempFile();
  {
    await using noracu = await connectBrowser({
      env: { TEST_CHROMIUM_SWITCHES: `--use-fake-device-for-media-stream --log-net-log=${log}` },
    });
    await noracu.ok("browser_navigate", {
      url: site.page(
        `<form><input name="email"><input type="password"></form><button>Ask</button><p id="out"></p><script>document.querySelector("button").onclick = async () => {
        const tries = await Promise.allSettled([
          navigator.mediaDevices.getUserMedia({ video: true }), navigator.mediaDevices.getUserMedia({ audio: true }),
          new Promise((...ends) => navigator.geolocation.getCurrentPosition(...ends)), navigator.clipboard.readText()]);
        const { state } = await navigator.permissions.query({ name: "clipboard-read" });
        out.textContent = "Got " + tries.map(({ reason }) => reason?.name ?? reason?.code ?? "access").join(" ") + " " + state }</script>`,
      ),
    });
    await noracu.ok("browser_click", { text: "Ask" });
    await noracu.ok("browser_wait", { text: "Got NotAllowedError NotAllowedError 1 NotAllowedError denied" });
    await noracu.ok("browser_wait", { timeout_ms: 2000 });
    await noracu.ok("browser_close");
  }
  const hosts = (await Deno.readTextFile(log)).matchAll(/"url":"https?:\/\/([^/:"]+)/g).map((match) =>
    match[1]
  );
  await Deno.remove(log);
  assert.deepEqual([...new Set(hosts)].filter((host) => host !== "nowhere.invalid"), ["127.0.0.1"]);
});
