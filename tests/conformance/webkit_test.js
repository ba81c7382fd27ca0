// The extension's page scripts in real WebKit, behind the real server. A stand-in takes the place of the
// background script and carries requests over WebDriver, so this is Safari's engine but not Safari.
import { existsSync } from "node:fs";
import { EVIDENCE_CASES } from "../extension/evidence-cases.js";
import { INPUT_CASES } from "../extension/input-cases.js";
import { connectBrowser, runCases, sharedSuites } from "../support/browser.js";
import { ROOT } from "../support/client.js";
import { eventually, withoutDoubt } from "../support/own-browser.js";
import { startSite } from "../support/site.js";
import { standIn, tokenIn } from "../support/stand-in-extension.js";

const DRIVER = "/usr/bin/WebKitWebDriver";
const suites = await sharedSuites(["fields", "identity", "todomvc"]);

const RUNTIME = `window.told = []; window.browser = { runtime: {
  sendMessage: ({ events }) => told.push(...events), onMessage: { addListener: (listener) => window.hear = listener } } };`;
/** In an isolated world, the agent's own waiting would not pass through the probe. */
const UNWRAPPED = `[setTimeout.bind(window), requestAnimationFrame.bind(window),
  Object.fromEntries(["now", "getEntriesByType"].map((name) => [name, performance[name].bind(performance)])), function () {
  const { port1, port2 } = new MessageChannel(); return { port1, port2: { postMessage: port2.postMessage.bind(port2) } } }]`;
const ASK = `const [request, done] = arguments;
  hear({ site: location.origin, request }, {}, (reply) => done(JSON.stringify({ ...reply, events: [...told.splice(0), ...reply.events] })));`;

async function startWebKit() {
  const stack = new AsyncDisposableStack();
  const start = (program, options) => {
    const child = new Deno.Command(program, { stdout: "null", stderr: "null", ...options }).spawn();
    stack.defer(async () => (child.kill(), await child.status));
    return child;
  };
  const home = await Deno.makeTempDir();
  stack.defer(() => Deno.remove(home, { recursive: true }).catch(() => {}));
  const screen = start("Xvfb", {
    args: ["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x900x24"],
    stdout: "piped",
  });
  const display = new TextDecoder().decode((await screen.stdout.getReader().read()).value).trim();
  const free = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  free.close();
  start(DRIVER, {
    args: [`--port=${free.addr.port}`, "--host=127.0.0.1"],
    env: { DISPLAY: `:${display}`, HOME: home, WEBKIT_DISABLE_COMPOSITING_MODE: "1", NO_AT_BRIDGE: "1" },
  });
  const send = async (method, path, body) => {
    const response = await fetch(`http://127.0.0.1:${free.addr.port}${path}`, {
      method,
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    if (!response.ok) throw new Error(value.message || value.error);
    return value;
  };
  await eventually(() => send("GET", "/status").catch(() => {}));
  const { sessionId } = await send("POST", "/session", { capabilities: {} });
  stack.defer(() => send("DELETE", `/session/${sessionId}`));
  return Object.assign(stack, {
    post: (path, body = {}) => send("POST", `/session/${sessionId}/${path}`, body),
  });
}

function backgroundFor({ post }) {
  const [agent, capture, world] = ["agent", "capture", "world"].map((name) =>
    Deno.readTextFileSync(`${ROOT}build/app/assets/extension/${name}.js`)
  );
  // The agent goes first here, to take what the probe has not wrapped.
  const scripts = [
    `((setTimeout, requestAnimationFrame, performance, MessageChannel) => { ${agent} })(...${UNWRAPPED})`,
    capture,
    world,
  ];
  const run = (script) => post("execute/sync", { script, args: [] });
  return {
    open: (_, line) => (line.send({ tabs: [{ id: 1 }], isStopped: false }), 1),
    summary: () => run("return { url: location.href, title: document.title }"),
    async navigate({ to }, line) {
      await (to === "reload" ? post("refresh") : post("url", { url: to }));
      await run([RUNTIME, ...scripts].join(";\n"));
      line.send({ tab: 1, event: { type: "committed" } });
    },
    async ask({ request }, line) {
      const { answer, thrown, events } = JSON.parse(
        await post("execute/async", { script: ASK, args: [request] }),
      );
      line.send({ tab: 1, event: { type: "page", frame: 0, events } });
      if (thrown) throw new Error(thrown);
      return answer;
    },
  };
}

Deno.test("the page agent works in WebKit", { ignore: !existsSync(DRIVER) }, async (test) => {
  await using site = startSite();
  await using webkit = await startWebKit();
  await using server = await connectBrowser();
  const launch = server.ok("browser_launch", { browser: "safari" });
  await standIn(await tokenIn(server.home), backgroundFor(webkit));
  await launch;
  // The stand-in injects only once a page has loaded.
  const late = (body) => server.ok("browser_navigate", { url: site.remotePage(body) });
  for (
    const { name, cases } of [
      { name: "synthetic input", cases: { ...INPUT_CASES, ...EVIDENCE_CASES } },
      ...suites,
    ]
  ) {
    await test.step(name, (step) => runCases(step, cases, { noracu: withoutDoubt(server), site, late }));
  }
});
