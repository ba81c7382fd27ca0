// What the Mac layer gives to other layers and commands: the approver, DevTools ports and permissions.
import assert from "node:assert/strict";
import { join } from "node:path";
import { poll } from "../../lib/core/deadline.ts";
import { nativeApprover } from "../../lib/desktop/approver.ts";
import { Desktop } from "../../lib/desktop/desktop.ts";
import { macLayer } from "../../lib/mac/layer.ts";
import { checkPermissions } from "../../lib/desktop/permissions.ts";
import { readSettings } from "../../lib/policy/settings.ts";
import { Dispatcher } from "../../lib/server/dispatcher.ts";
import { createServices } from "../../lib/loop/services.ts";
import { standardScene } from "../rigs/apps.js";
import { sceneLaunchers } from "../rigs/launchers.js";
import { connect, NORACU, rigged, ROOT, serverEnv } from "../support/client.js";

function test(name, body, env = {}) {
  Deno.test({ name, sanitizeOps: false, sanitizeResources: false }, async () => {
    const home = await Deno.makeTempDir();
    const scene = standardScene();
    const services = createServices(readSettings({ NORACU_HOME: home, NORACU_LAYERS: "mac", ...env }));
    const dispatcher = new Dispatcher([macLayer(services, sceneLaunchers(scene))], services);
    const call = async (tool, args) => (await dispatcher.call(tool, args)).text;
    await body({ scene, services, call, home }).finally(() => dispatcher.close());
    await Deno.remove(home, { recursive: true });
  });
}

test("while the person is being asked, no input goes out and no second question is put", async ({ scene, services, call }) => {
  const signal = new AbortController().signal;
  const answer = services.approver.ask("Upload\u202e taxes.pdf?", signal);
  await poll(() => Promise.resolve(scene.questions[0]), { timeoutMs: 10_000, everyMs: 10 });
  assert.match(await call("mac_click", { x: 700, y: 300, force: true }), /^dialog_open/);
  assert.equal(await services.approver.ask("Something else?", signal), false);
  scene.answer = () => true;
  assert.deepEqual([await answer, scene.questions, scene.events], [true, ["Upload taxes.pdf?"], []]);
});

test("no answer in time is a no, and a cancelled question is taken down", async ({ scene, services }) => {
  const dialogs = () => scene.app("UserNotificationCenter").windows.length;
  assert.equal(
    await nativeApprover(Desktop.of(services), 0.2).ask("Quit?", new AbortController().signal),
    false,
  );
  assert.equal(dialogs(), 0);
  await assert.rejects(services.approver.ask("Quit?", AbortSignal.timeout(50)));
  assert.equal(dialogs(), 0);

  let seconds;
  scene.before.dialogOpen = (args) => ({ seconds } = args);
  scene.answer = () => false;
  await services.approver.ask("Quit?", new AbortController().signal);
  assert.equal(seconds, 30);
});

/** An installed app that serves /json/version on the port that its arguments name. */
function install(scene, facts) {
  const start = (app) => {
    const port = Number(/--remote-debugging-port=(\d+)/.exec(app.arguments.join(" "))?.[1]);
    const reply = () => Response.json({ webSocketDebuggerUrl: `ws://127.0.0.1:${port}/devtools/browser/1` });
    const server = port && Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, reply);
    app.onExit = () => server && server.shutdown();
    app.openWindow(facts.name, [0, 30, 300, 300]);
  };
  scene.installed.push({
    path: `/Applications/${facts.name}.app`,
    frameworks: ["Electron Framework.framework"],
    start,
    ...facts,
  });
}

function listen() {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return { port: listener.addr.port, close: () => listener.close() };
}

test("a DevTools port is off until allowed", async ({ scene, call }) => {
  install(scene, { name: "Notes" });
  assert.match(
    await call("mac_app", { action: "launch", app: "Notes", cdp_port: 9_333 }),
    /^policy_denied.*NORACU_ALLOW_CDP/,
  );
  assert.equal(scene.app("Notes"), undefined);
});

test(
  "a DevTools port opens only on a fresh launch, on loopback, and is recorded until the app quits",
  async ({ scene, services, call, home }) => {
    install(scene, { name: "Notes", bundleId: "com.example.notes", links: ["/tmp/link.app"] });
    install(scene, { name: "Google Chrome", bundleId: "com.google.Chrome" });
    const { port, close } = listen();
    const launch = (app) => call("mac_app", { action: "launch", app, cdp_port: port });
    assert.match(await launch("Notes"), /^launch_failed.*in use/);
    close();
    assert.match(await launch("Calculator"), /^not_actionable/);

    assert.match(await launch("Notes"), /^delivered_verified/);
    const { pid, arguments: given } = scene.app("Notes");
    assert.deepEqual(given, [`--remote-debugging-port=${port}`, "--remote-debugging-address=127.0.0.1"]);
    assert.deepEqual([...services.debugPorts], [[port, {
      pid,
      webSocketDebuggerUrl: `ws://127.0.0.1:${port}/devtools/browser/1`,
    }]]);
    for (const app of ["notes", "/Applications/Notes.app/", "/tmp/link.app/"]) {
      assert.match(
        await launch(app),
        /^policy_denied.*is running/,
      );
    }
    assert.equal(scene.app("Notes").pid, pid);
    await call("mac_app", { action: "quit", app: "Notes" });
    assert.equal(services.debugPorts.size, 0);

    const other = listen();
    other.close();
    await call("mac_app", { action: "launch", app: "com.google.Chrome", cdp_port: other.port });
    const profile = join(home, "cdp-profiles", "com_google_Chrome");
    assert(scene.app("Google Chrome").arguments.includes(`--user-data-dir=${profile}`));
    for (const folder of [home, join(profile, ".."), profile]) {
      assert.equal(
        Deno.statSync(folder).mode & 0o777,
        0o700,
      );
    }
    await scene.app("Google Chrome").onExit();
  },
  { NORACU_ALLOW_CDP: "1" },
);

test("permissions and the host can be learned without a server", async ({ scene, services }) => {
  scene.granted.screenRecording = false;
  const { host, accessibility, screenRecording, advice } = await checkPermissions(
    services.settings,
    sceneLaunchers(scene),
  );
  assert.deepEqual([host.name, accessibility, screenRecording, advice.length], ["Terminal", true, false, 1]);
  assert.match(advice[0], /Screen Recording to Terminal/);
});

async function run({ command, args }) {
  const home = await Deno.makeTempDir();
  const { code, stdout, stderr } = await new Deno.Command(command, {
    args,
    env: serverEnv(home),
    clearEnv: true,
  }).output();
  await Deno.remove(home, { recursive: true });
  return { code, text: new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr) };
}

Deno.test("selftest passes on the simulated Mac and leaves it as it was, and fails without a grant", async () => {
  const { code, text } = await run(rigged("tests/rigs/selftest.js"));
  assert.equal(code, 0, text);
  assert.match(text, /^pass +\d+ ms {2}hit tests$[^]* 0 failed/m);
  for (
    const trial of ["responsible", "two servers", "inactive window", "Safari", "Electron", "System Settings"]
  ) {
    assert.match(text, new RegExp(`^pass .*${trial}`, "m"));
  }
  assert.deepEqual(JSON.parse(text.trim().split("\n").at(-1)), {
    documents: ["Buy milk", ""],
    clipboard: "the person's own clipboard",
    violations: [],
  });
  const denied = await run(rigged("tests/rigs/selftest.js", "screenRecording"));
  assert.equal(denied.code, 1);
  assert.match(denied.text, /^FAIL.*capture a window: permission_missing/m);
});

const unsanitized = { sanitizeOps: false, sanitizeResources: false };

Deno.test({ name: "make simulate serves the simulated Mac", ...unsanitized }, async () => {
  // `-o` keeps make from rebuilding the app under the other tests.
  await using mac = await connect({ command: "make", args: ["-s", "-o", "app", "simulate"], cwd: ROOT });
  const view = await mac.ok("mac_ax_state");
  (await mac.ok("mac_click", { element_index: view.index("checkbox") })).has("delivered_verified");
});

Deno.test({
  name: "other systems answer unsupported_platform",
  ignore: Deno.build.os === "darwin",
  ...unsanitized,
}, async () => {
  await using mac = await connect({ env: { NORACU_LAYERS: "mac" } });
  for (const tool of ["mac_status", "mac_ax_state", "mac_screenshot", "mac_clipboard_read"]) {
    await mac.fails("unsupported_platform", tool);
  }
  (await mac.fails("unsupported_platform", "mac_key", { key: "a" })).has("not_delivered");
  assert.deepEqual(await run({ command: NORACU, args: ["selftest"] }), {
    code: 2,
    text: "noracu: selftest needs macOS 14 or later\n",
  });
});
