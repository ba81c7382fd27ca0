import assert from "node:assert/strict";
import { isAlive } from "../../lib/core/processes.ts";
import { CHROMIUM, CLOSED_BROWSER, connectBrowser } from "../support/browser.js";
import { rigged } from "../support/client.js";
import { assertEventually, processesWith } from "../support/processes.js";
import { html, startSite } from "../support/site.js";

const RIG = "tests/rigs/browser/main.js";
const namesIn = (folder) => [...Deno.readDirSync(folder)].map((entry) => entry.name);
const isBrowser = (command) =>
  command.includes("--remote-debugging-pipe") && !/--type=|^ *\d+ \/bin\/sh/.test(command);

async function temporaryFolder() {
  const path = await Deno.realPath(await Deno.makeTempDir());
  return { path, [Symbol.asyncDispose]: () => Deno.remove(path, { recursive: true }) };
}

Deno.test("Chromium goes when the server does, however it goes", async () => {
  await using home = await temporaryFolder();
  // A hung one is given time, which passes while the others are tried.
  await using hung = await connectBrowser();
  await hung.ok("browser_launch");
  const { pid } = (await processesWith(hung.home)).find(({ command }) => isBrowser(command));
  Deno.kill(pid, "SIGSTOP");
  Deno.kill(hung.pid, "SIGKILL");

  for (const end of ["SIGKILL", "SIGTERM", "SIGINT", "stdin"]) {
    await using noracu = await connectBrowser({ home: home.path });
    await noracu.ok("browser_launch", { profile: "temporary" });
    assert((await processesWith(home.path)).length > 0);
    if (end === "stdin") await noracu.client.close();
    else Deno.kill(noracu.pid, end);
    await assertEventually(
      async () => !(await processesWith(home.path)).length,
      `Chromium ended after ${end}`,
    );
  }
  // On a busy machine, the client ends a server that is still tidying up. The next launch finishes that.
  await using next = await connectBrowser({ home: home.path });
  await next.ok("browser_launch", { profile: "temporary" });
  await next.ok("browser_close");
  assert.deepEqual(
    namesIn(`${home.path}/temporary-profiles`),
    [],
    "even what the killed server left is swept",
  );
  await assertEventually(async () => !(await processesWith(hung.home)).length, "the hung Chromium ended")
    .catch((error) => (Deno.kill(pid, "SIGKILL"), Promise.reject(error)));
});

Deno.test("the persistent profile keeps cookies, serves one server at a time, and outlives a stale lock", async () => {
  await using site = startSite();
  await using home = await temporaryFolder();
  await Deno.chmod(home.path, 0o755);
  const url = site.route(
    "/who",
    (request) =>
      html(`Cookie: ${request.headers.get("cookie") ?? "none"}`, {
        headers: { "set-cookie": "user=ash; Max-Age=9999" },
      }),
  );
  {
    await using first = await connectBrowser({ home: home.path });
    (await first.ok("browser_navigate", { url })).has("Cookie: none").lacks("temporary");
    await using second = await connectBrowser({ home: home.path });
    (await second.ok("browser_navigate", { url })).has("Cookie: none", "another noracu holds the profile");
  }
  assert.equal(Deno.statSync(home.path).mode & 0o777, 0o700);
  await Deno.symlink("another-host-1", `${home.path}/browser-profile/SingletonLock`);
  await using later = await connectBrowser({ home: home.path });
  (await later.ok("browser_navigate", { url })).has("Cookie: user=ash");

  (await later.ok("browser_launch", { profile: "persistent" })).has("already running");
  (await later.fails("launch_failed", "browser_launch", { profile: "temporary" })).has("browser_close");
  await later.ok("browser_close");
  await later.ok("browser_launch", { profile: "temporary" });
  (await later.ok("browser_navigate", { url })).has("Cookie: none");
  await later.ok("browser_close");
  assert.deepEqual(namesIn(`${home.path}/temporary-profiles`), []);
});

Deno.test("a crashed tab and a closed browser are reported and replaced", async () => {
  await using site = startSite();
  await using noracu = await connectBrowser();
  const url = site.page("<p>Alive</p>");
  const kill = async (isWanted) => {
    const victims = (await processesWith(noracu.home)).filter(({ command }) => isWanted(command));
    assert(victims.length > 0);
    for (const { pid } of victims) Deno.kill(pid, "SIGKILL");
  };
  const reported = async (words) => {
    await assertEventually(async () => (await noracu.call("browser_snapshot")).text.includes(words), words);
    (await noracu.ok("browser_navigate", { url })).has("Alive");
  };
  await noracu.ok("browser_navigate", { url });
  await kill((command) => command.includes("--type=renderer"));
  await reported("crashed");
  await kill(isBrowser);
  await reported("started again");
});

Deno.test("a browser that ends during a call says how, and what it last wrote is logged", async () => {
  await using site = startSite();
  await using folder = await temporaryFolder();
  const [program, log] = ["chromium", "log"].map((name) => `${folder.path}/${name}`);
  const script = `#!/bin/sh\necho 'GPU process lost' >&2\nexec "${CLOSED_BROWSER.NORACU_CHROMIUM}" "$@"`;
  await Deno.writeTextFile(program, script, { mode: 0o700 });
  await using noracu = await connectBrowser({ env: { NORACU_CHROMIUM: program, NORACU_LOG: log } });
  let signal;
  const fatal = site.route("/fatal", async () => {
    const { pid } = (await processesWith(noracu.home)).find(({ command }) => isBrowser(command));
    Deno.kill(pid, signal);
    await assertEventually(() => !isAlive(pid), "the browser ended");
    return html("");
  });

  await noracu.ok("browser_navigate", { url: site.page(`<button onclick="fetch('/fatal')">Pay</button>`) });
  signal = "SIGKILL";
  (await noracu.fails("browser_closed", "browser_click", { text: "Pay" }))
    .has("killed by SIGKILL", "unknown retry=unsafe");
  // As when the person quits it: its tabs go before it does.
  signal = "SIGTERM";
  await noracu.fails("browser_closed", "browser_navigate", { url: fatal });
  (await noracu.ok("browser_snapshot")).has("started again");
  assert.match(Deno.readTextFileSync(log), /chromium: GPU process lost[^]*chromium: was killed by SIGKILL/);
});

Deno.test("a browser that does not start is quoted, and frees its profile", async () => {
  const program = await Deno.makeTempFile();
  await Deno.writeTextFile(program, "#!/bin/sh\necho 'libnss3.so: cannot open' >&2\nexit 127\n", {
    mode: 0o700,
  });
  await using noracu = await connectBrowser({ env: { NORACU_CHROMIUM: program } });
  (await noracu.fails("launch_failed", "browser_snapshot")).has(
    "exited with code 127",
    "NORACU_CHROMIUM",
    "libnss3.so: cannot open",
  );
  await Deno.writeTextFile(program, "#!/no/such/shell\n");
  (await noracu.fails("launch_failed", "browser_snapshot")).has(/not found|bad interpreter/);
  assert.deepEqual(namesIn(`${noracu.home}/temporary-profiles`), []);
  await Deno.remove(program);
});

Deno.test("a missing browser is named, or fetched once with progress", async () => {
  await using site = startSite();
  await using cache = await temporaryFolder();
  const env = {
    ...CLOSED_BROWSER,
    NORACU_CHROMIUM: "",
    PLAYWRIGHT_BROWSERS_PATH: cache.path,
    PLAYWRIGHT_DOWNLOAD_HOST: site.url("/mirror"),
  };
  const start = (more) =>
    connectBrowser({ ...rigged(RIG, JSON.stringify({ installedBrowsers: [] })), env: { ...env, ...more } });

  await using misconfigured = await start({ NORACU_CHROMIUM: `${cache.path}/none` });
  (await misconfigured.fails("browser_not_found", "browser_launch")).has("NORACU_CHROMIUM names");
  await using offline = await start({ NORACU_DISABLE_AUTO_INSTALL: "on" });
  (await offline.fails("browser_not_found", "browser_snapshot")).has("Install Chrome");
  assert.deepEqual(site.requests, []);

  await using noracu = await start();
  (await noracu.fails("browser_not_found", "browser_launch")).has("answered 404");
  assert.deepEqual(namesIn(cache.path), []);
  const path = site.requests[0].slice("127.0.0.1".length);
  const { fetchedBuild } = await import("../../lib/browser/chromium/fetched-build.ts");
  const { zipSync } = await import("fflate");
  const archive = zipSync({ [fetchedBuild().inside]: Deno.readFileSync(CLOSED_BROWSER.NORACU_CHROMIUM) });
  site.route(path, () => new Response(archive));

  const progress = [];
  assert(
    !(await noracu.call("browser_launch", {}, { onprogress: ({ message }) => progress.push(message) }))
      .isError,
  );
  assert(progress.includes("downloading Chromium: 100%"), String(progress));
  await using again = await start({ NORACU_DISABLE_AUTO_INSTALL: "1" });
  await again.ok("browser_launch");
  assert.equal(site.requests.length, 2);
});

Deno.test("a DevTools port is attached to only as the settings say", async () => {
  await using site = startSite();
  await using profile = await temporaryFolder();
  const args = [
    "--headless",
    "--no-sandbox",
    "--remote-debugging-port=0",
    `--user-data-dir=${profile.path}`,
    site.page("<button onclick='this.remove()'>In the app</button>"),
  ];
  const app = new Deno.Command(CLOSED_BROWSER.NORACU_CHROMIUM, {
    args,
    env: { TEST_CHROMIUM: CHROMIUM },
    stdout: "null",
    stderr: "null",
  }).spawn();
  try {
    const portFile = () => Deno.readTextFile(`${profile.path}/DevToolsActivePort`).catch(() => "");
    await assertEventually(
      async () => (await portFile()).includes("\n") && site.requests.length,
      "the app opened its port",
    );
    const [port, path] = (await portFile()).split("\n");
    const own = { pid: app.pid, webSocketDebuggerUrl: `ws://127.0.0.1:${port}${path}` };
    const start = (env, record) =>
      connectBrowser({
        ...rigged(RIG, JSON.stringify({ debugPorts: record ? { [port]: record } : {} })),
        env,
      });
    const ended = new Deno.Command("true").spawn();
    await ended.status;

    const refusals = [
      ["policy_denied", {}, own],
      ["policy_denied", { NORACU_ALLOW_CDP: "1" }],
      ["policy_denied", { NORACU_ALLOW_CDP: "1" }, { ...own, pid: ended.pid }],
      ["policy_denied", { NORACU_ALLOW_CDP: "1" }, {
        ...own,
        webSocketDebuggerUrl: `${own.webSocketDebuggerUrl}0`,
      }],
      ["policy_denied", { NORACU_ALLOW_CDP: "any", NORACU_DENY_HOSTS: "a.test" }],
      ["read_only", { NORACU_ALLOW_CDP: "any", NORACU_READ_ONLY: "1" }],
    ];
    for (const [code, env, record] of refusals) {
      await using noracu = await start(env, record);
      await noracu.fails(code, "browser_launch", { cdp_port: port });
    }
    {
      await using noracu = await start({ NORACU_ALLOW_CDP: "1" }, own);
      await noracu.ok("browser_launch", { cdp_port: port });
      await noracu.fails("policy_denied", "browser_launch");
      (await noracu.ok("browser_snapshot")).has("In the app");
      for (const key of ["cmd+v", "Control+Shift+V", "ctrl-V", "Shift+Insert"]) {
        (await noracu.fails("policy_denied", "browser_press_key", { key })).has("clipboard");
      }
      (await noracu.ok("browser_close")).has("stays open");
    }
    await using noracu = await start({ NORACU_ALLOW_CDP: "any" });
    await noracu.ok("browser_launch", { cdp_port: port });
    (await noracu.ok("browser_click", { text: "In the app" })).has(/^delivered_verified/);
  } finally {
    app.kill();
    await assertEventually(async () => !(await processesWith(profile.path)).length, "the app ended");
    await app.status;
  }
});
